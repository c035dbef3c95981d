// Random, mostly well-typed programs. Each template names the types of its holes: I an integer, F a float,
// B a boolean, S text, L a list of integers, W a list of texts, D a dict or an object, and X any of these.
import { createRandom, type Random } from '../../../electron/analysis/symbolic/solve/search.ts';

export type Language = 'python' | 'javascript';
export type Kind = 'I' | 'F' | 'B' | 'S' | 'L' | 'W' | 'D';
type Grammar = Record<Kind, string[]>;

const split = (text: string) => text.split(/\s*¦\s*/).map((each) => each.trim());

const LEAVES: Record<Language, Grammar> = {
  python: {
    I: split('0 ¦ 1 ¦ 2 ¦ 3 ¦ 7 ¦ 10 ¦ (-1) ¦ (-4) ¦ LIMIT'),
    F: split('0.5 ¦ 2.0 ¦ 0.1 ¦ (-1.5) ¦ 0.0 ¦ 1e-05'),
    B: split('True ¦ False'),
    S: split(`"" ¦ "a" ¦ "Ab" ¦ " " ¦ "1" ¦ "a,b" ¦ "-12" ¦ "it's"`),
    L: split('[] ¦ [1, 2] ¦ [3, 1, 3]'),
    W: split('[] ¦ ["b", "a"]'),
    D: split('{} ¦ {"a": 1} ¦ RATES'),
  },
  javascript: {
    I: split('0 ¦ 1 ¦ 2 ¦ 3 ¦ 7 ¦ 10 ¦ (-1) ¦ (-4) ¦ LIMIT'),
    F: split('0.5 ¦ 0.1 ¦ (0 - 1.5) ¦ 2.5 ¦ (0) ¦ Infinity ¦ NaN'),
    B: split('true ¦ false'),
    S: split(`"" ¦ "a" ¦ "Ab" ¦ " " ¦ "1" ¦ "a,b" ¦ "-12" ¦ "0x1f"`),
    L: split('[] ¦ [1, 2] ¦ [3, 10, 3]'),
    W: split('[] ¦ ["b", "a"]'),
    D: split('({}) ¦ ({ a: 1, 2: 5 }) ¦ RATES'),
  },
};

const OPERATIONS: Record<Language, Grammar> = {
  python: {
    I: split(`$I + $I ¦ $I - $I ¦ $I * $I ¦ $I // $I ¦ $I % $I ¦ $I + $I ¦ $I - $I ¦ -$I ¦ abs($I) ¦ min($I, $I) ¦ max($I, $I) ¦ len($S) ¦
      len($L) ¦ $L[$I] ¦ sum($L) ¦ max($L, default=$I) ¦ min($L) ¦ int($F) ¦ round($F) ¦ math.floor($F) ¦ math.ceil($F) ¦ int($S) ¦
      $I if $B else $I ¦ $I or $I ¦ $I and $I ¦ $B + $I ¦ $S.find($S) ¦ $S.rfind($S) ¦ $S.count("a") ¦ $L.count($I) ¦ $L.index($I) ¦
      $D.get($S, $I) ¦ $D[$S] ¦ len($D) ¦ $I ** 2 ¦ $I & 3 ¦ $I >> 1 ¦ $I ^ $I ¦ ~$I ¦ divmod($I, $I)[1] ¦ helper($I) ¦ helper($I, by=$I) ¦
      len(set($L)) ¦ ord($S[0]) ¦ math.gcd($I, $I) ¦ round($I * 5, -1) ¦ len(range($I, $I, 2)) ¦ next((v for v in $L if v > $I), $I)`),
    F: split(`$F + $F ¦ $F - $I ¦ $F * $F ¦ $F / $F ¦ $I / $I ¦ $F // $F ¦ $F % $F ¦ -$F ¦ abs($F) ¦ round($F, 1) ¦ float($I) ¦ float($S) ¦
      math.sqrt($F) ¦ max($F, $I) ¦ $F ** 2 ¦ $F if $B else $F ¦ sum([$F, $F, $F])`),
    B: split(`$I < $I ¦ $I <= $I ¦ $I == $I ¦ $I != $I ¦ $I > $I ¦ $I >= $I ¦ $F < $F ¦ $F == $I ¦ $I < $I <= $I ¦ not $X ¦ $B and $B ¦ $B or $B ¦
      $S == $S ¦ $S < $S ¦ $S in $S ¦ $I in $L ¦ $S not in $D ¦ $L == $L ¦ $L <= $L ¦ $X == $X ¦ $X is None ¦ bool($X) ¦ $S.startswith($S) ¦
      $S.endswith(("a", "b")) ¦ $S.isdigit() ¦ $S.isalpha() ¦ $S.isupper() ¦ $S.isspace() ¦ any(v > $I for v in $L) ¦ all($L) ¦
      isinstance($X, int) ¦ $I in range($I, $I) ¦ set($L) <= set($L) ¦ bool(re.match(r"[a-z]+\\d*$", $S))`),
    S: split(`$S + $S ¦ $S * ($I % 3) ¦ $S[$I] ¦ $S[$I:] ¦ $S[:$I] ¦ $S[::-1] ¦ $S.upper() ¦ $S.lower() ¦ $S.strip() ¦ $S.rstrip("a ") ¦ $S.title() ¦
      $S.capitalize() ¦ $S.replace("a", $S) ¦ str($X) ¦ repr($S) ¦ "-".join($W) ¦ "{}:{:03d}".format($X, $I) ¦ "%s/%.2f" % ($S, $F) ¦
      format($F, ">8,.1f") ¦ $S.zfill(3) ¦ $S.center(5, "*") ¦ $S or $S ¦ $S.partition(",")[2] ¦ $S.removeprefix($S) ¦ $W[$I] ¦ hex($I) ¦
      re.sub(r"[^a-z]+", "_", $S)`),
    L: split(`$L + $L ¦ [$I, $I] ¦ $L[$I:$I] ¦ $L[$I::-1] ¦ $L[::2] ¦ sorted($L) ¦ sorted($L, key=abs, reverse=$B) ¦ list(reversed($L)) ¦
      [v * $I for v in $L] ¦ [v for v in $L if v > $I] ¦ list(range($I % 3)) ¦ [i + v for i, v in enumerate($L)] ¦ [*$L, $I] ¦
      [p - q for p, q in zip($L, $L)] ¦ list($D.values()) ¦ list(map(len, $W)) ¦ list(filter(None, $L)) ¦ sorted(set($L) - set($L))`),
    W: split(
      `$S.split() ¦ $S.split(",") ¦ $S.rsplit("a", 1) ¦ list($S) ¦ sorted($W) ¦ [$S, $S] ¦ list($D) ¦ $S.splitlines() ¦ re.findall(r"\\d+", $S)`,
    ),
    D: split(`{$S: $I, $S: $I} ¦ {**$D, $S: $I} ¦ {w: len(w) for w in $W} ¦ dict(zip($W, $L)) ¦ $D | $D`),
  },
  javascript: {
    I: split(`$I + $I ¦ $I - $I ¦ $I * $I ¦ $I % $I ¦ $I + $I ¦ $I - $I ¦ -$I ¦ Math.abs($I) ¦ Math.min($I, $I) ¦ Math.max($I, $I) ¦ $S.length ¦
      $L.length ¦ $L[$I] ¦ $L.at($I) ¦ $L.reduce((p, q) => p + q, 0) ¦ $L.reduce((p, q) => p - q) ¦ Math.floor($F) ¦ Math.round($F) ¦
      Math.trunc($F) ¦ Math.ceil($F) ¦ Math.sign($F) ¦ parseInt($S, 10) ¦ $B ? $I : $I ¦ $I || $I ¦ $I && $I ¦ $L[$I] ?? $I ¦ $B + $I ¦
      $S.indexOf($S) ¦ $S.lastIndexOf($S) ¦ $L.indexOf($I) ¦ $D[$S] ¦ $D.a ¦ $I ** 2 ¦ $I & 3 ¦ $I >> 1 ¦ $F | 0 ¦ $I >>> 0 ¦ $I ^ $I ¦ ~$I ¦
      helper($I) ¦ helper($I, $I) ¦ new Set($L).size ¦ $S.charCodeAt($I) ¦ $L.findIndex((v) => v > $I) ¦ $W[0]?.length ¦ Math.max(...$L)`),
    F: split(`$F + $F ¦ $F - $I ¦ $F * $F ¦ $F / $F ¦ $I / $I ¦ $F % $F ¦ -$F ¦ Math.abs($F) ¦ Number($X) ¦ +$S ¦ parseFloat($S) ¦ Math.sqrt($F) ¦
      Math.min($F, $I) ¦ $X * $X ¦ $X - $X ¦ $B ? $F : $F ¦ Math.pow(2, $I)`),
    B: split(`$I < $I ¦ $I <= $I ¦ $I === $I ¦ $I !== $I ¦ $I > $I ¦ $I >= $I ¦ $F < $F ¦ $F >= $F ¦ $F === $I ¦ !$X ¦ $B && $B ¦ $B || $B ¦
      $S === $S ¦ $S < $S ¦ $X == $X ¦ $X === $X ¦ $X <= $X ¦ $X == null ¦ $S.includes($S) ¦ $L.includes($F) ¦ $S in $D ¦ Boolean($X) ¦
      $S.startsWith($S) ¦ $S.endsWith($S) ¦ $L.some((v) => v > $I) ¦ $L.every(Boolean) ¦ Number.isInteger($F) ¦ Number.isNaN($F) ¦
      isFinite($X) ¦ Array.isArray($X) ¦ typeof $X === "number" ¦ /^[a-z]+\\d*$/.test($S)`),
    S: split(`$S + $S ¦ $S + $X ¦ $S.repeat($I % 3) ¦ $S.charAt($I) ¦ $S.slice($I) ¦ $S.slice($I, $I) ¦ $S.substring($I, $I) ¦ $S.substr($I, $I) ¦
      $S.toUpperCase() ¦ $S.toLowerCase() ¦ $S.trim() ¦ $S.trimEnd() ¦ $S.replace("a", $S) ¦ $S.replaceAll("a", "") ¦ String($X) ¦
      $W.join("-") ¦ $L.join() ¦ \`\${$I}:\${$S}\` ¦ $F.toFixed(1) ¦ $S.padStart(3, "0") ¦ $S.padEnd(4, $S) ¦ $S || $S ¦ typeof $X ¦
      $S.replace(/[^a-z]+/g, "_") ¦ $S.replace(/a(.)/g, (m, c) => c + c)`),
    L: split(`$L.concat($L) ¦ [$I, $I] ¦ $L.slice($I, $I) ¦ [...$L].sort() ¦ [...$L].sort((p, q) => q - p) ¦ [...$L].reverse() ¦
      $L.map((v, i) => v * $I + i) ¦ $L.filter((v) => v > $I) ¦ Array.from({ length: $I % 3 }, (_, i) => i) ¦ [...$L, $I] ¦
      Object.values($D) ¦ $W.map(Number) ¦ [...new Set($L)] ¦ [$L, $L].flat() ¦ $L.flatMap((v) => [v, $I])`),
    W: split(
      `$S.split("") ¦ $S.split(",") ¦ $S.split(/\\s+/) ¦ [...$S] ¦ [...$W].sort() ¦ [$S, $S] ¦ Object.keys($D) ¦ $S.match(/\\d+/g) ?? []`,
    ),
    D: split(
      `{ [$S]: $I, a: $I } ¦ { ...$D, [$S]: $I } ¦ Object.fromEntries($W.map((w) => [w, w.length])) ¦ Object.assign({}, $D, $D)`,
    ),
  },
};

/** `»` opens a block, which the generator fills. `x` is an integer and `ys` a list, both local. */
const STATEMENTS: Record<Language, string[]> = {
  python:
    split(`x = $I ¦ x += $I ¦ x -= $I ¦ ys.append($I) ¦ ys += $L ¦ ys.insert($I, $I) ¦ x = ys.pop() ¦ ys[$I] = $I ¦ x, ys = $I, list($L) ¦ x, *ys = $L ¦
    if $B:» ¦ if $B:» ¦ if $X:»\nelse:» ¦ if $B:»\nelif $B:» ¦ for x in $L[:]:»  ¦ for x in range($I % 3):»\nelse:» ¦
    for v in $L[:]:\n    if v > $I:\n        break\n    if $B:\n        continue\n    x += v ¦ n = $I % 3\nwhile n > 0:\n    n -= 1\n    x += $I ¦
    try:»\nexcept (ZeroDivisionError, LookupError):» ¦ try:»\nexcept ValueError:»\nelse:»\nfinally:\n    x += 1 ¦ assert $B ¦
    match $I:\n    case 0 | 1:\n        x = $I\n    case n if n > $I:\n        return $X ¦ if $B:\n    return $X ¦ if $B:\n    raise ValueError($S)`),
  javascript:
    split(`x = $I; ¦ x += $I; ¦ x--; ¦ x ||= $I; ¦ ys.push($I); ¦ ys.unshift($I); ¦ x = ys.pop(); ¦ ys.splice($I, 1); ¦ [x = $I, ...ys] = $L; ¦ ({ a: x = $I } = $D); ¦
    if ($B) {»\n} ¦ if ($B) {»\n} ¦ if ($X) {»\n} else {»\n} ¦ for (x of [...$L]) {»\n} ¦ for (let i = 0, n = $I % 3; i < n; i++) {»\n} ¦
    for (const v of [...$L]) {\n    if (v > $I) break;\n    if ($B) continue;\n    x += v;\n} ¦ for (const k in $D) x += k.length; ¦
    try {»\n} catch (error) {»\n} ¦ try {»\n} finally {\n    x += 1;\n} ¦ if ($B) return $X; ¦ if ($B) throw new RangeError($S); ¦
    switch ($I) {\n    case 0: x = $I;\n    case 1: x++; break;\n    default: x = $I;\n    case 2: return $X;\n}`),
};

const PRELUDES: Record<Language, string> = {
  python:
    'import math\nimport re\nLIMIT = 5\nRATES = {"a": 2, "Ab": -3}\ndef helper(n, by=2):\n    return n * by if n > 0 else 1\n',
  javascript:
    'const LIMIT = 5;\nconst RATES = { a: 2, Ab: -3 };\nconst helper = (n, by = 2) => (n > 0 ? n * by : 1);\n',
};

const TYPES: Record<Language, Partial<Record<Kind, string>>> = {
  python: { I: 'int', F: 'float', B: 'bool', S: 'str', L: 'list[int]' },
  javascript: { I: 'number', F: 'number', B: 'boolean', S: 'string', L: 'number[]' },
};

/** Some keep the meaning and some change it, and which is which depends on the language. */
const REWRITES: [RegExp, string][] = [
  [/ < /g, ' <= '],
  [/ > /g, ' >= '],
  [/ \+ /g, ' - '],
  [/ ===? /g, ' != '],
  [/\b3\b/g, '4'],
  [/(?<![.\w-])1(?![.\w:])/g, '(2 - 1)'],
  [/\b(\w) ([+*]) (\w)\b(?![.[(])/g, '$3 $2 $1'],
  [/\((\w) < (\w)\)/g, '($2 > $1)'],
  [/\bx \+= /g, 'x = x + '],
  [/ \/\/ /g, ' / '],
  [/ \|\| /g, ' ?? '],
  [/\b(min|floor)\(/g, 'max('],
  [/(?<![.[/])\ba\b(?![:",\]-])/g, '(a * 1)'],
  [/\bLIMIT\b(?! =)/g, '5'],
];

export interface Program {
  /** With annotations: Python or TypeScript. The function is `f`. */
  code: string;
  rewritten: string;
  parameters: Kind[];
}

function rewrite(body: string, random: Random) {
  const options = REWRITES.flatMap(([pattern, by]) =>
    [...body.matchAll(pattern)].map((found) => ({ found, pattern, by })),
  );
  if (options.length === 0) return body;
  const { found, pattern, by } = random(options);
  return (
    body.slice(0, found.index) + found[0].replace(pattern, by) + body.slice(found.index + found[0].length)
  );
}

export function generateProgram(language: Language, seed: number): Program {
  const random = createRandom(Math.imul(seed, 0x9e3779b1));
  const parameters = ['a', 'b', 'c']
    .slice(0, random([1, 2, 2, 3]))
    .map((name) => ({ name, kind: random<Kind>(['I', 'I', 'I', 'F', 'S', 'S', 'L', 'B']) }));
  const variables = [...parameters, { name: 'x', kind: 'I' }, { name: 'ys', kind: 'L' }];

  function fill(template: string, depth: number): string {
    return template.replace(/\$([IFBSLWDX])/g, (_, hole: Kind | 'X') => {
      const kind = hole === 'X' ? random<Kind>(['I', 'I', 'F', 'B', 'S', 'S', 'L', 'W', 'D']) : hole;
      if (depth > 0 && (kind === 'B' || random([true, true, false])))
        return `(${fill(random(OPERATIONS[language][kind]), depth - 1)})`;
      const own = variables.filter((variable) => variable.kind === kind).map(({ name }) => name);
      return own.length > 0 && random([true, true, false]) ? random(own) : random(LEAVES[language][kind]);
    });
  }

  const indent = (text: string) => text.replace(/^/gm, '    ');
  function block(depth: number, length: number): string {
    const allowed = STATEMENTS[language].filter((template) => depth > 0 || !template.includes('»'));
    const statements = Array.from({ length }, () =>
      fill(random(allowed), random([1, 1, 2])).replace(/»/g, () => `\n${block(depth - 1, 1)}`),
    );
    return indent(statements.join('\n'));
  }

  const isPython = language === 'python';
  const signature = parameters.map(({ name, kind }) => `${name}: ${TYPES[language][kind]}`).join(', ');
  const body = `${block(1, random([1, 2, 2, 3]))}\n    return [x, ys, ${fill('$X', 2)}]`;
  const wrap = (text: string) =>
    PRELUDES[language] +
    (isPython
      ? `def f(${signature}):\n    x, ys = 1, [2]\n${text}\n`
      : `function f(${signature}) {\n    let x = 1, ys = [2];\n${text};\n}\n`);
  return {
    code: wrap(body),
    rewritten: wrap(rewrite(body, random)),
    parameters: parameters.map(({ kind }) => kind),
  };
}
