// Changes one token of real code, half the time inside a rename or move that is itself verified mechanical.
// Usage: npm run bench -- verify-mutants CORPUS [COUNT] [SEED]
import path from 'node:path';
import { extractFacts, languageOf, parse } from '../../electron/analysis/languages/index.ts';
import type { SyntaxNode } from '../../electron/analysis/languages/syntax.ts';
import { review } from '../analysis/equivalence/support.ts';
import { viewOfFolder } from '../support/analysis.ts';
import { move, rename, type Pick, type Texts } from './support/refactorings.ts';

const MAX_CHARACTERS = 8000;
const SWAPS = [
  '+ -',
  '* /',
  '< <=',
  '> >=',
  '== !=',
  '=== !==',
  '&& ||',
  'and or',
  '+= -=',
  '++ --',
  '& |',
  'true false',
  'True False',
  'break continue',
  'in is',
  'let const',
  ':= =',
  'if while',
];
const PARTNERS = new Map(
  SWAPS.map((pair) => pair.split(' ')).flatMap(
    ([a, b]) =>
      [
        [a, b],
        [b, a],
      ] as [string, string][],
  ),
);

const root = path.resolve(process.argv[2] ?? '');
const count = Number(process.argv[3] ?? 400);
let state = Number(process.argv[4] ?? 1);
const pick: Pick = (items) =>
  items[Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * items.length)];

/** Another operator, literal or name for one token, or the token left out. */
function mutate(file: string, text: string, near?: number) {
  const tree = parse(languageOf(file)!, text);
  const { references } = extractFacts(languageOf(file)!, tree);
  const uses = references.filter(({ use, shorthand }) => use !== 'declare' && !shorthand);
  const options: Record<string, [start: number, old: string, spelt: string][]> = {
    operator: [],
    number: [],
    string: [],
    name: [],
    removal: [],
  };
  const add = (kind: string, node: SyntaxNode, spelt: string) =>
    options[kind]!.push([node.startIndex, node.text, spelt]);
  tree.rootNode.walk((node) => {
    if (node.isComment) return false;
    if (/^(string_content|string_fragment|\w+_string_literal_content)$/.test(node.type))
      add('string', node, `${node.text}x`);
    else if (node.children.length > 0) return true;
    else if (/^\d+$/.test(node.text)) add('number', node, String(BigInt(node.text) + 1n));
    else if (PARTNERS.has(node.text)) add('operator', node, PARTNERS.get(node.text)!);
    else if (/^(not|!|await|return|async|static|mut|\*|&|defer|new|\?)$/.test(node.text))
      add('removal', node, '');
    return false;
  });
  uses.forEach(({ name, offset, form }, at) => {
    const other = uses
      .slice(Math.max(0, at - 8), at + 8)
      .find((each) => each.name !== name && each.form === form);
    if (other) options.name!.push([offset, name, other.name]);
  });
  const isNear = ([start]: [number, string, string]) => near === undefined || Math.abs(start - near) < 600;
  const [start, old, spelt] =
    pick(
      pick(
        Object.values(options)
          .map((all) => all.filter(isNear))
          .filter((all) => all.length > 0),
      ) ?? [],
    ) ?? [];
  if (start === undefined) return undefined;
  return {
    text: text.slice(0, start) + spelt + text.slice(start + old!.length),
    place: `${file}:${tree.source.lineAt(start)} ${old} → ${spelt}`,
  };
}

const project = await viewOfFolder(root);
const files = project
  .files()
  .filter(
    (file) =>
      (project.text(file)?.length ?? Infinity) < MAX_CHARACTERS &&
      project.facts(file)?.errorLines.length === 0,
  );

function judge(texts: Texts) {
  const entries = [...texts].map(
    ([file, text]) => [path.relative(root, file), text, project.text(file)] as const,
  );
  const before = Object.fromEntries(
    entries.flatMap(([name, , old]) => (old === undefined ? [] : [[name, old]])),
  );
  return review(before, Object.fromEntries(entries), project);
}

const carriers = new Map<string, { made: number; recognised: number }>();
const totals = { plain: 0, hidden: 0, escaped: 0, folded: 0 };
while (totals.plain + totals.hidden < count) {
  const file = pick(files)!;
  const isHidden = totals.hidden < totals.plain;
  const carrier = isHidden
    ? pick([rename, move])!(project, file, pick)
    : { kind: '', texts: new Map([[file, project.text(file)!]]) };
  if (!carrier || carrier.texts.size === 0) continue;
  if (isHidden) {
    const { verdict, residual } = await judge(carrier.texts);
    const tally = carriers.get(carrier.kind) ?? { made: 0, recognised: 0 };
    carriers.set(carrier.kind, {
      made: tally.made + 1,
      recognised: tally.recognised + Number(verdict === 'mechanical'),
    });
    if (verdict !== 'mechanical')
      console.log(
        `  ${carrier.kind}, ${verdict}: ${residual[0]?.file}:${residual[0]?.line} ${residual[0]?.reason}`,
      );
    if (verdict !== 'mechanical') continue;
  }
  const [target, text] = carrier.kind === 'move' ? [...carrier.texts].at(-1)! : pick([...carrier.texts])!;
  const mutant = mutate(target, text, carrier.kind.startsWith('rename') ? text.indexOf('_x') : undefined);
  if (!mutant) continue;
  const { verdict, operations } = await judge(new Map([...carrier.texts, [target, mutant.text]]));
  totals[isHidden ? 'hidden' : 'plain']++;
  if (isHidden && operations.some(({ kind }) => kind === 'moved' || kind === 'renamed')) totals.folded++;
  if (verdict === 'mechanical') console.log(`CALLED MECHANICAL (${++totals.escaped}): ${mutant.place}`);
}
for (const [kind, { made, recognised }] of [...carriers].sort(([a], [b]) => a.localeCompare(b)))
  console.log(`${kind}: ${recognised} of ${made} recognised`);
console.log(
  `${totals.plain} plain and ${totals.hidden} hidden mutants; ${totals.escaped} called mechanical; the rename or move still folded for ${totals.folded}`,
);
process.exitCode = totals.escaped > 0 ? 1 : 0;
