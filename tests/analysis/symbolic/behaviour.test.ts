import { describe, expect, test } from 'vitest';
import { compareFile, findChangedFunctions } from '../../../electron/analysis/symbolic/change-jobs.ts';
import { compareTargets } from '../../../electron/analysis/symbolic/compare.ts';
import { analysePaths } from '../../../electron/analysis/symbolic/paths.ts';
import { reportPaths } from '../../../electron/analysis/symbolic/report.ts';
import { jobContextOf } from '../../support/analysis.ts';
import { findFaults } from './oracle.ts';
import type { Language } from './programs.ts';
import { settingOf, targetOf } from './trial.ts';

const languageOf = (code: string): Language => (/\bdef /.test(code) ? 'python' : 'javascript');
const QUICK = { usualEffort: 60 };

async function explore(code: string, budget = {}, others = {}) {
  return reportPaths(
    analysePaths(
      await targetOf(languageOf(code), code, 'f', others),
      await settingOf({ ...QUICK, ...budget }),
    ),
    100,
  );
}

async function compare(before: string, after: string, name = 'f') {
  const language = languageOf(before);
  return compareTargets(
    await targetOf(language, before, name),
    await targetOf(language, after, name),
    await settingOf(QUICK),
  ).behaviour;
}

const py = (parameters: string, ...lines: string[]) =>
  `def f(${parameters}):\n${lines.map((line) => `    ${line}\n`).join('')}`;
const js = (parameters: string, body: string) => `function f(${parameters}) { ${body} }`;

describe('exploring a function', () => {
  test('gives each path its conditions, an input and its outcome', async () => {
    const { paths, complete } = await explore(
      py('n: int', 'if n * 7 == 8638:', '    return "hit"', 'return n'),
    );
    expect(paths.map(({ conditions, call, outcome }) => [conditions, call, outcome.value])).toEqual([
      [['n * 7 == 8638'], 'f(1234)', 'hit'],
      [['not (n * 7 == 8638)'], 'f(3)', 3],
    ]);
    expect(complete).toBe(true);
  });

  test('finds the inputs that crash, and tells them from deliberate exceptions', async () => {
    const { crashes } = await explore(
      py('xs: list[int], n: int', 'if n == 9:', '    raise ValueError', 'return xs[2] // (n - 41)'),
    );
    expect(crashes.map(({ exception, line }) => `${exception} ${line}`).sort()).toEqual([
      'IndexError 4',
      'ZeroDivisionError 4',
    ]);
  });

  test('calls a branch dead only if no input of any size takes it', async () => {
    const dead = await explore(js('n', 'if (n > 10) { if (n + 1 < 5) return 1; } return 0;'));
    expect(dead.dead_branches).toEqual([{ line: 1, condition: 'n + 1 < 5', never: true }]);
    const far = await explore(
      py(
        'n: int',
        'total = 0',
        'for i in range(n):',
        '    total += i',
        'if total == 499500:',
        '    return 1',
      ),
    );
    expect([far.dead_branches, far.unreached_branches.length]).toEqual([[], 1]);
  });

  test('follows constants and functions into other files', async () => {
    const others = { 'rates.py': 'LIMIT = 77\ndef over(n):\n    return n > LIMIT\n' };
    const { paths } = await explore(
      `import rates\nfrom rates import over\n${py('n', 'if over(n):', '    return rates.LIMIT')}`,
      {},
      others,
    );
    expect(paths.map(({ call, outcome }) => [call, outcome.value])).toContainEqual(['f(78)', 77]);
  });

  test.each([
    'exports.f = (n) => n + 1;',
    'module.exports = { f(n) { return n + 1; } };',
    `${js('n', 'return n + 1;')} use({ f: () => 0 });`,
  ])('finds the function in %s', async (code) => {
    expect((await explore(code)).paths).toMatchObject([{ call: 'f(3)', outcome: { value: 4 } }]);
  });

  test('follows named and default imports of JavaScript', async () => {
    const others = {
      'rates.ts': 'export const LIMIT = 77;\nexport default function over(n: number) { return n > LIMIT; }',
    };
    const { paths } = await explore(
      `import over, { LIMIT } from './rates.ts';\n${js('n', 'return over(n) ? LIMIT : 0;')}`,
      {},
      others,
    );
    expect(paths.map(({ call, outcome }) => [call, outcome.value])).toContainEqual(['f(78)', 77]);
  });

  test('takes inputs from interfaces, aliases and enums, and sees through TypeScript’s operators', async () => {
    const types =
      "type Plan = 'free' | 'pro'; enum Size { Small, Large = 5 } interface User { plan: Plan; seats?: number; since: Date }";
    const { paths } = await explore(
      `${types}\n${js('user: User, size: Size', "if (user.plan === 'pro' && size === Size.Large && user.seats) return 2 + user.seats! * 4 - (1 as number); return 0;")}`,
    );
    expect(paths.map(({ call, outcome }) => [call, outcome.value])).toContainEqual([
      "f({ plan: 'pro', seats: 2 }, 5)",
      9,
    ]);
  });

  test.each([
    ['a call out of the project', `import os\n${py('n', 'if n > 1:', '    return os.getpid()')}`, 4],
    [
      'a variable that another function sets',
      `MODE = 1\ndef g():\n    global MODE\n    MODE = 2\n${py('', 'return MODE')}`,
      6,
    ],
    [
      'a table that another function fills',
      `SEEN = {"a": 1}\ndef g(k):\n    SEEN[k] = 1\n${py('', 'return len(SEEN)')}`,
      5,
    ],
    ['a default that keeps its changes', py('n, seen=[]', 'seen.append(n)', 'return seen'), 2],
    ['a function that is replaced', `${py('', 'return 1')}f = wrap(f)\n`, 1],
    ['a decorator', `@retry\n${py('', 'return 1')}`, 2],
    ['a replaced built-in', `from numpy import *\n${py('n', 'return abs(n)')}`, 3],
    ['the order of a set', py('', 'return list({"a", "b"})'), 2],
    [
      'a counter in a closure',
      `const next = (() => { let n = 0; return () => ++n; })();\n${js('', 'return next();')}`,
      1,
    ],
    ['the clock', js('', '\nreturn Date.now();'), 2],
    [
      'a closure from an earlier round',
      js('', 'const all = []; for (let i = 0; i < 2; i++) all.push(() => i);\nreturn all[0]();'),
      2,
    ],
  ])('reports %s as unknown, with its line', async (_, code, line) => {
    const { unknown, complete } = await explore(code);
    expect([unknown[0]?.line, complete]).toEqual([line, false]);
  });

  test('stops an endless loop, and keeps the other paths', async () => {
    const { paths, unknown } = await explore(
      py('n: int', 'if n > 0:', '    return 1', 'while True:', '    pass'),
    );
    expect(paths.map(({ outcome }) => outcome.kind)).toEqual(['returns', 'unknown']);
    expect(unknown[0]?.reason).toMatch(/did not end within 60000 steps/);
  });

  test('ends a path explosion at its budget, with what it has', async () => {
    const names = Array.from({ length: 20 }, (_, at) => `a${at}`);
    const { paths, unknown } = await explore(
      py(names.join(), 't = 0', ...names.map((name) => `if ${name} > 9: t += 1`), 'return t'),
      { maxEffort: 80 },
    );
    expect(paths.length).toBeGreaterThan(20);
    expect(unknown[0]?.reason).toMatch(/budget of 80 runs/);
  });

  test('owns up to a condition that the solver cannot decide', async () => {
    const report = await explore(
      py('a: int, b: int, c: int', 'if a > 0 and b > 0 and a**3 + b**3 == c**3:', '    return 1'),
    );
    expect([report.dead_branches, report.unknown[0]?.line]).toEqual([[], 2]);
  });

  test('can be cancelled', async () => {
    const setting = { ...(await settingOf()), checkCancelled: () => AbortSignal.abort().throwIfAborted() };
    const target = await targetOf('python', py('n', 'return n'));
    expect(() => analysePaths(target, setting)).toThrow(/aborted/);
  });
});

describe('comparing two versions', () => {
  test.each([
    [py('a, b', 'return a + b'), py('a, b', 'return a - b')],
    [py('n', 'return n'), py('n', 'return 0 if n * 3 == 370371 else n')],
    [py('a: int, b: int', 'return a // b'), py('a: int, b: int', 'return int(a / b)')],
    [py('n', 'return 1 if n is None else n'), py('n', 'return n or 1')],
    [py('s', 'return len(s.strip()) > 50'), py('s', 'return len(s.strip()) >= 50')],
    [py('xs: list[int]', 'return xs[:40]'), py('xs: list[int]', 'return xs[:41]')],
    [py('n, by=2', 'return n * by'), py('n, by=3', 'return n * by')],
    [py('d', 'return d["k"]'), py('d', 'return d.get("k")')],
    [py('n: int', 'return n * 2'), py('n: int', 'return n * 2.0')],
    [py('x: float', 'return x + 0.1 + 0.2'), py('x: float', 'return x + (0.1 + 0.2)')],
    [js('n', 'return n % 2 === 1;'), js('n', 'return n % 2 !== 0;')],
    [js('n', 'return n !== n ? 0 : n;'), js('n', 'return n;')],
    [js('n', 'return n > 5;'), js('n', 'return n >= 6;')],
    [js('n', 'return n || 5;'), js('n', 'return n ?? 5;')],
    [js('n', 'return n == 0;'), js('n', 'return n === 0;')],
    [js('n', 'return Math.floor(n);'), js('n', 'return n | 0;')],
    [js('xs', 'return [...xs].sort();'), js('xs', 'return [...xs].sort((a, b) => a - b);')],
    [js('n', 'let t = n; t += 1; return t;'), js('n', 'const t = n; t += 1; return t;')],
  ])('shows an input on which %j and %j part, which reproduces', async (before, after) => {
    const { verdict, differences } = await compare(before, after);
    expect(verdict).toBe('differs');
    const claims = [before, after].map((code, at) => ({
      code,
      predictions: differences.map((each) => ({ call: each.call, outcome: at ? each.after : each.before })),
    }));
    expect(findFaults(languageOf(before), claims)).toEqual([]);
  });

  test('prefers an input on which the results are worth reading', async () => {
    const discount = (operator: string) =>
      py('total, qty', `if qty ${operator} 10:`, '    return total * 5 // 100', 'return 0');
    expect((await compare(discount('>='), discount('>'))).summary).toBe(
      'f(200, 10) returned 10 and now returns 0.',
    );
  });

  test('sees a change to an argument', async () => {
    const { summary } = await compare(
      py('xs: list[int]', 'return sorted(xs)'),
      py('xs: list[int]', 'xs.sort()', 'return xs'),
    );
    expect(summary).toMatch(/and now returns \[\d, \d\], leaving xs = /);
  });

  test.each([
    [py('a, b', 'if a > b:', '    return a', 'else:', '    return b'), py('a, b', 'return max(a, b)')],
    [py('n', 'return n * 2 + n'), py('n', 'return 3 * n')],
    [py('n: int', 'return n > 5'), py('n: int', 'return n >= 6')],
    [py('n', 'return sum(range(n + 1)) if n > 0 else 0'), py('n', 'return n * (n + 1) // 2 if n > 0 else 0')],
    [
      py('xs', 'out = []', 'for x in xs:', '    if x > 0:', '        out.append(x * 2)', 'return out'),
      py('xs', 'return [2 * x for x in xs if x > 0]'),
    ],
    [
      py('name: str, n: int', 'return "Hi " + name + str(n)'),
      py('name: str, n: int', 'return f"Hi {name}{n}"'),
    ],
    [
      py('p: float', 'if p > 9:', '    return round(p * 0.9, 2)', 'return p'),
      py('p: float', 'return p if p <= 9 else round(0.9 * p, 2)'),
    ],
    [js('n', 'return n * 2;'), js('n', 'return n + n;')],
    [
      js('a, b', 'if (!(a > 0 && b > 0)) return 0; return a / b;'),
      js('a, b', 'return a <= 0 || b <= 0 ? 0 : a / b;'),
    ],
    [
      js('xs', 'let t = 0; for (let i = 0; i < xs.length; i++) t += xs[i]; return t;'),
      js('xs', 'return xs.reduce((t, x) => t + x, 0);'),
    ],
    [js('s', 'if (/^\\d+$/.test(s)) { return true; } return false;'), js('s', 'return /^\\d+$/.test(s);')],
    [js('n, lo, hi', 'return n < lo ? lo : n;'), js('n, lo, hi', 'return Math.max(n, lo);')],
  ])('finds %j and %j equivalent, and states the bounds', async (before, after) => {
    const { verdict, unknown, bounds } = await compare(before, after);
    expect({ verdict, unknown }).toEqual({ verdict: 'equivalent', unknown: [] });
    expect(bounds.length).toBeGreaterThan(1);
  });

  test.each([
    [
      'one path leaves the model',
      py('n', 'return n'),
      py('n', 'if n == 77:', '    return open("x")', 'return n'),
    ],
    ['the new one never ends', py('n', 'return n'), py('n', 'while n == 4:', '    pass', 'return n')],
    ['only the log differs', py('n', 'print(n)'), py('n', 'print(n + 1)')],
    [
      'a branch lies beyond the bounds',
      py('n', 'return sum(range(n))'),
      py('n', 't = sum(range(n))', 'return 0 if t == 499500 else t'),
    ],
    [
      'they differ only on very long text',
      py('s: str', 'return len(s) > 50000'),
      py('s: str', 'return len(s) > 60000'),
    ],
    ['it became a generator', py('', 'return [1]'), py('', 'yield 1')],
  ])('is unknown when %s', async (_, before, after) => {
    expect((await compare(before, after)).verdict).toBe('unknown');
  });

  test('does not judge a method by fresh instances alone', async () => {
    const cart = (total: string) =>
      `class Cart:\n    def __init__(self):\n        self.items = []\n    def total(self):\n        return ${total}\n`;
    expect((await compare(cart('sum(self.items)'), cart('len(self.items)'), 'Cart.total')).verdict).toBe(
      'unknown',
    );
  });
});

describe('comparing two versions of a file', () => {
  const base = py('n', 'return n * 2');
  test.each([
    [
      'an extracted helper and constant',
      base,
      `BY = 2\ndef _times(n):\n    return n * BY\n${py('n', 'return _times(n)')}`,
      'equivalent',
    ],
    [
      'a changed constant',
      `BY = 2\n${py('n', 'return n * BY')}`,
      `BY = 3\n${py('n', 'return n * BY')}`,
      'differs',
    ],
    [
      'a shadowed built-in',
      py('n', 'return abs(n)'),
      `def abs(n):\n    return n\n${py('n', 'return abs(n)')}`,
      'differs',
    ],
    ['a removed function', `${base}def g():\n    return 1\n`, base, 'unknown'],
    ['new top-level code', base, `${base}launch()\n`, 'unknown'],
    ['a new import', base, `import plugin\n${base}`, 'unknown'],
    ['a constant used before it is defined', base, `A = B\nB = 1\n${base}`, 'unknown'],
    ['a dropped export', `export ${js('', 'return 1;')}`, js('', 'return 1;'), 'unknown'],
  ])('judges %s', async (_, before, after, verdict) => {
    const [old, now] = [
      await targetOf(languageOf(before), before),
      await targetOf(languageOf(before), after),
    ];
    expect((await compareFile(old.source, now.source, await jobContextOf({}))).verdict).toBe(verdict);
  });

  test.each([
    ['a class in a function', py('', 'class A:', '    def g(self):', '        return 1', 'return A().g()')],
    ['a class in a JavaScript function', js('', 'class A { g() { return 1; } } return new A().g();')],
    ['a class in a class', `${base}class A:\n    class B:\n        def g(self):\n            return 1\n`],
    ['a getter that has a setter', `${js('', '')} class A { get x() { return 1; } set x(value) {} }`],
    [
      'a property that has a setter',
      `${base}class A:\n    @property\n    def x(self):\n        return 1\n    @x.setter\n    def x(self, value):\n        pass\n`,
    ],
    ['a static method with a namesake', `${js('', '')} class A { static g() { return 1; } g() {} }`],
    [
      'the first of two functions of one name',
      `${base}@show.register\ndef _(n: int):\n    return 1\n@show.register\ndef _(n: str):\n    return n\n`,
    ],
  ])('does not overlook a change in %s', async (_, code) => {
    const [old, now] = [
      await targetOf(languageOf(code), code),
      await targetOf(languageOf(code), code.replace('return 1', 'return 7')),
    ];
    expect((await compareFile(old.source, now.source, await jobContextOf({}))).verdict).toBe('unknown');
  });

  test('pairs a function that was moved and edited, and one that uses a changed constant', async () => {
    const price = (limit: string) =>
      `def price(total, qty):\n    if qty ${limit} 10:\n        return total * 5 // 100\n    return 0\n`;
    const files = [
      {
        path: '/project/cart.py',
        before: `RATE = 2\n${price('>=')}def tax(n):\n    return n * RATE\n`,
        after: 'RATE = 3\ndef tax(n):\n    return n * RATE\n',
      },
      { path: '/project/pricing.py', before: null, after: price('>') },
    ];
    const pairs = findChangedFunctions(
      {
        files,
        edits: [
          { before: { path: '/project/cart.py', line: 5 }, after: { path: '/project/pricing.py', line: 4 } },
        ],
        logic: ['/project/cart.py'],
      },
      await jobContextOf({}),
    );
    expect(pairs.map(({ before, after }) => `${before.path}:${before.name} ${after.path}`)).toEqual([
      '/project/cart.py:price /project/pricing.py',
      '/project/cart.py:tax /project/cart.py',
    ]);
  });
});
