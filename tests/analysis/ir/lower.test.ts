import { describe, expect, test } from 'vitest';
import { lowerTree } from '../../../electron/analysis/ir/lower.ts';
import { walk, type IrNode } from '../../../electron/analysis/ir/walk.ts';
import { languageOf } from '../../../electron/analysis/languages/index.ts';
import { viewOf } from '../../support/analysis.ts';

async function lower(name: string, text: string) {
  const project = await viewOf({ [name]: text });
  const file = project.files()[0]!;
  const module = lowerTree(languageOf(file)!, project.tree(file)!, project.facts(file)!, name);
  const nodes: IrNode[] = [];
  walk(module.main, (node) => void nodes.push(node));
  const all = <Kind extends IrNode['kind']>(kind: Kind) =>
    nodes
      .filter((node): node is IrNode & { kind: Kind } => node.kind === kind)
      .sort((a, b) => a.start - b.start);
  return { module, all };
}

/** The same function in each language. */
const SUMS = {
  'a.py':
    'def total(items):\n    s = 0\n    for item in items:\n        if item < 0 or item > 9: continue\n        s += item\n    return s',
  'a.js':
    'function total(items) { let s = 0; for (const item of items) { if (item < 0 || item > 9) continue; s += item; } return s; }',
  'a.ts':
    'function total(items: number[]): number { let s = 0; for (const item of items) { if (item < 0 || item > 9) continue; s += item; } return s; }',
  'A.java':
    'class A { int total(int[] items) { int s = 0; for (int item : items) { if (item < 0 || item > 9) continue; s += item; } return s; } }',
  'a.go':
    'package a\nfunc total(items []int) int { s := 0; for _, item := range items { if item < 0 || item > 9 { continue }; s += item }; return s }',
  'a.rs':
    'fn total(items: Vec<i32>) -> i32 { let mut s = 0; for item in items { if item < 0 || item > 9 { continue; } s += item; } s }',
};

test.each(Object.entries(SUMS))('%s lowers to the same shape as the others', async (name, text) => {
  const { module, all } = await lower(name, text);
  const [loop] = all('each');
  expect(all('unknown')).toEqual([]);
  expect(loop).toMatchObject({
    iterable: { binding: (module.functions[1]!.parameters[0]!.target as { binding: number }).binding },
  });
  expect(all('if')).toMatchObject([
    { test: { kind: 'logical', operator: 'or', left: { operator: '<' }, right: { operator: '>' } } },
  ]);
  expect(all('continue')).toMatchObject([{ target: loop!.label }]);
  expect(all('update')).toMatchObject([{ operator: '+', target: { name: 's' }, value: { name: 'item' } }]);
  expect(all('return')).toMatchObject([{ value: { name: 's' } }]);
});

test.each([
  [
    'a.py',
    'class A:\n    def m(self):\n        def inner(): pass\nf = lambda: 1\nprint(lambda: 2)',
    ['A.m', 'A.m.inner', 'f', '<anonymous:5>'],
  ],
  [
    'a.js',
    'class A { constructor() {} x = () => {} }\nconst o = { p: function () {} };\no.q = () => {};\ngo(() => {});',
    ['A.constructor', 'A.x', 'p', 'q', '<anonymous:4>'],
  ],
  [
    'A.java',
    'class A { A() {} class B { void m() { Runnable r = () -> {}; } } }',
    ['A.A', 'A.B.m', 'A.B.m.r'],
  ],
  ['a.go', 'package a\nfunc (t *T) M() { f := func() {} }', ['T.M', 'T.M.f']],
  [
    'a.rs',
    'impl Show for T { fn m(&self) { let f = || 1; } }\nmod inner { fn g() {} }',
    ['T.m', 'T.m.f', 'inner.g'],
  ],
])('%s: a function is named for where it stands and what it is given to', async (name, text, names) => {
  const { module } = await lower(name, text);
  expect(module.functions.map(({ id }) => id)).toEqual(
    ['<module>', ...names].map((each) => `${name}:${each}`),
  );
});

test.each([
  [
    'a.py',
    String.raw`x = ["a\x41\q" 'b', r"\n", 0x_ff, 10**2 and 12345678901234567890, 1e3]`,
    [String.raw`aA\qb`, String.raw`\n`, 255n, 10n, 2n, 12345678901234567890n, 1000],
  ],
  ['a.js', String.raw`x = ['\u{1F600}\q', 1_000, 0b11, 7n, null]`, ['😀q', 1000, 3, 7n, null]],
  [
    'A.java',
    String.raw`class A { Object[] x = { "\101\n", 'c', 010, 5L, 1.5f }; }`,
    ['A\n', 'c', 8n, 5n, 1.5],
  ],
  ['a.go', 'package a\nvar x = []any{"\\a", `\\n`, 0o17, 017}', ['\x07', '\\n', 15n, 15n]],
  ['a.rs', String.raw`fn f() { ("\u{e9}", r#"\n"#, 1_0u8, 2.5f32); }`, ['é', String.raw`\n`, 10n, 2.5]],
])('%s: a literal has the value that the language gives it', async (name, text, values) => {
  expect((await lower(name, text)).all('literal').map(({ value }) => value)).toEqual(values);
});

describe('control flow', () => {
  test('a labelled jump leaves the outer loop, and a plain break only the switch', async () => {
    const { all } = await lower(
      'a.js',
      'outer: while (a) { switch (b) { case 1: break; default: continue outer; } }',
    );
    expect(all('break')).toMatchObject([{ target: all('switch')[0]!.label }]);
    expect(all('continue')).toMatchObject([{ target: all('loop')[0]!.label }]);
  });

  test('a case runs on into the next only where the language says so', async () => {
    const fallsThrough = async (name: string, text: string) =>
      (await lower(name, text)).all('switch')[0]!.cases[0]!.fallsThrough;
    expect(await fallsThrough('a.js', 'switch (a) { case 1: f(); case 2: g(); }')).toBe(true);
    expect(
      await fallsThrough('a.go', 'package a\nfunc f() { switch a {\ncase 1: g()\ncase 2: g()\n} }'),
    ).toBe(false);
    expect(
      await fallsThrough('a.go', 'package a\nfunc f() { switch a {\ncase 1: fallthrough\ncase 2: g()\n} }'),
    ).toBe(true);
    expect(
      await fallsThrough('A.java', 'class A { void f() { switch (a) { case 1 -> g(); case 2 -> g(); } } }'),
    ).toBe(false);
  });

  test('a function declaration is hoisted, and a shadowing name is another variable', async () => {
    const { module, all } = await lower('a.js', 'let x = f();\nfunction f() { let x = 1; return x; }');
    expect(module.main.body[0]).toMatchObject({ kind: 'declare', target: { name: 'f' } });
    const [outer, inner, read] = all('name')
      .filter(({ name }) => name === 'x')
      .map(({ binding }) => binding);
    expect(read).toBe(inner);
    expect(read).not.toBe(outer);
  });
});

test('Python parameters say how each can be passed', async () => {
  const { module } = await lower('a.py', 'def f(a, /, b, *c, d=1, **e): pass');
  expect(module.functions[1]!.parameters.map(({ passing }) => passing)).toEqual([
    'position',
    'either',
    'rest',
    'name',
    'keywords',
  ]);
});

test.each(Object.entries(SUMS))(
  '%s cut off at any point still lowers, with every node inside the text',
  async (name, text) => {
    for (let length = 1; length < text.length; length += 3) {
      const { module } = await lower(name, text.slice(0, length));
      walk(module.main, ({ start, end }) => expect(0 <= start && start <= end && end <= length).toBe(true));
    }
  },
);

test('a statement with a syntax error is marked unknown, and its neighbours are not', async () => {
  const { all } = await lower('a.py', 'def a():\n    x = 1 $ 3\n    launch()\ndef b(): pass\n');
  expect(all('unknown')).toMatchObject([{ construct: 'syntax error', line: 2 }]);
  expect(all('call')).toMatchObject([{ callee: { name: 'launch' } }]);
});
