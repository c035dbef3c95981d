import { expect, test } from 'vitest';
import { openFiles } from './support.ts';

test.each([
  [
    'a local that hides the function',
    { 'a.py': 'def f():\n    return 1\ndef g(n):\n    return f() + n\n' },
    'f',
    'n',
    /would mean the one at/,
  ],
  [
    'a built-in that it hides',
    { 'a.py': 'def f():\n    return 1\nprint(len([]))\n' },
    'f',
    'len',
    /len at a.py:3 means len from outside/,
  ],
  ['a neighbour', { 'a.py': 'def f(): pass\ndef g(): pass\n' }, 'f', 'g', /already defined at a.py:2/],
  [
    'a name in an importer',
    { 'a.py': 'def f(): pass\n', 'b.py': 'from a import f\ng = 1\n' },
    'f',
    'g',
    /b.py already has/,
  ],
  [
    'a method of a subclass',
    { 'a.py': 'class A:\n    def f(s): pass\nclass B(A):\n    def g(s): pass\n' },
    'f',
    'g',
    /already defined at a.py:4/,
  ],
  [
    'a star import that skips it',
    { 'a.py': 'def f(): pass\n', 'b.py': 'from a import *\nf()\n' },
    'f',
    '_f',
    /b.py:2/,
  ],
  [
    'another file of the package',
    { 'a.go': 'package a\nfunc f() {}\n', 'b.go': 'package a\nfunc g() {}\n' },
    'f',
    'g',
    /already defined at b.go:2/,
  ],
  [
    'a lambda’s parameter',
    { 'A.java': 'class A { void m(int f) { Runnable r = () -> { int g = 1; }; } }\n' },
    'm.f',
    'g',
    /already defined/,
  ],
  ['a keyword', { 'a.js': 'function f() {}\n' }, 'f', 'class', /cannot be a name/],
  ['code', { 'a.js': 'function f() {}\n' }, 'f', 'g() {}; function h', /cannot be a name/],
  [
    'two of one name',
    { 'a.py': 'class A:\n    def f(s): pass\nclass B:\n    def f(s): pass\n' },
    'f',
    'g',
    /ambiguous.*A\.f \(line 2\).*B\.f/,
  ],
  ['a misspelling', { 'a.py': 'def total(): pass\n' }, 'totl', 'g', /Did you mean.*total/],
])('a rename is refused for %s', async (_, files, name, newName, message) => {
  await expect(openFiles(files).rename(Object.keys(files)[0], name, newName)).rejects.toThrow(message);
});

test('a rename lists the calls and strings that it cannot be sure of', async () => {
  const { files, rename } = openFiles({
    'a.py':
      'class A:\n    def save(s): pass\nclass B:\n    def save(s): pass\ndef f(x):\n    x.save()\n    A().save()\n    getattr(x, "save")\n',
  });
  const { verdict, uncertain } = await rename('a.py', 'A.save', 'store');
  expect(files['a.py']).toContain('x.save()\n    A().store()');
  expect(verdict).not.toBe('mechanical');
  expect(uncertain.map(({ reason }) => reason).join('\n')).toMatch(
    /not renamed[^]*a.py:8 may name it in a string/,
  );
  expect(uncertain[0]).toMatchObject({ file: 'a.py', line: 6 });
});

test('from a use, an alias is renamed in its file alone', async () => {
  const { files, rename } = openFiles({
    'a.ts': 'export const f = 1;\n',
    'b.ts': "import { f as g } from './a';\nexport default { g };\n",
  });
  await rename('b.ts', 'g', 'h', { line: 2, column: 18 });
  expect(files).toEqual({
    'a.ts': 'export const f = 1;\n',
    'b.ts': "import { f as h } from './a';\nexport default { g: h };\n",
  });
});

test.each([
  [
    'a circle of imports',
    { 'a.py': 'def g(): return __name__\ndef f(): g()\ndef h(): f(); g()\n' },
    /circle of imports. It needs g/,
  ],
  [
    'a variable that changes',
    { 'a.py': 'n = 0\ndef f(): return n\ndef h():\n    global n\n    n = 1\n' },
    /n is given a new value/,
  ],
  ['a name that is taken', { 'a.py': 'def f(): pass\n', 'b.py': 'f = 1\n' }, /already defined at b.py:1/],
  [
    'a name that means another thing there',
    { 'a.py': 'def f(): return len([])\n', 'b.py': 'len = 1\n' },
    /would mean the one at b.py:1/,
  ],
  ['a method', { 'a.py': 'class A:\n    def f(s): pass\n' }, /not a top-level/],
  ['a file that does not parse', { 'a.py': 'def f(): pass\ndef (\n' }, /does not parse/],
])('a move is refused for %s', async (_, files, message) => {
  await expect(openFiles(files).move('a.py', 'f', 'b.py')).rejects.toThrow(message);
});

test('a shared helper goes along where leaving it would make a circle', async () => {
  const { files, move } = openFiles({ 'a.py': 'def g(): pass\ndef f(): g()\ndef h(): f(); g()\n' });
  expect(await move('a.py', 'f', 'b.py')).toMatchObject({ verdict: 'mechanical' });
  expect(files).toEqual({
    'a.py': 'from b import f, g\n\n\ndef h(): f(); g()\n',
    'b.py': 'def g(): pass\ndef f(): g()\n',
  });
});

test('a new Python file declares the encoding that it inherits', async () => {
  const { files, move } = openFiles({ 'a.py': '# coding: cp1252\n\nX = 1\n\n\ndef f():\n    return "é"\n' });
  expect(await move('a.py', 'f', 'b.py')).toMatchObject({ verdict: 'mechanical' });
  expect(files['b.py']).toMatch(/^# coding: cp1252\n/);
});

test.each([
  ['a.go', 'a_windows.go', { 'a.go': 'package a\n\nfunc f() {}\n' }],
  ['a.go', 'a_test.go', { 'a.go': 'package a\n\nfunc f() {}\n' }],
  [
    'src/lib.rs',
    'src/b.rs',
    { 'src/lib.rs': '#[cfg(unix)]\nmod b;\nfn f() {}\n', 'src/b.rs': 'fn g() {}\n' },
  ],
])('a move from %s to %s, which some builds leave out, is refused', async (from, to, files) => {
  await expect(openFiles(files).move(from, 'f', to)).rejects.toThrow(/left out of some builds/);
});

test('a move within a Go package leaves its importers alone', async () => {
  const main = 'package main\n\nimport "shop/cart"\n\nfunc main() { cart.Total() }\n';
  const { files, move } = openFiles({
    'go.mod': 'module shop\n',
    'cart/a.go': 'package cart\n\nfunc Total() {}\n',
    'main.go': main,
  });
  await move('cart/a.go', 'Total', 'cart/b.go');
  expect(files).toMatchObject({ 'main.go': main, 'cart/b.go': 'package cart\n\nfunc Total() {}\n' });
});

test('a Rust variable that each platform declares for itself is renamed for all', async () => {
  const code =
    'fn f() -> u8 {\n    #[cfg(unix)]\n    let n = 1;\n    #[cfg(windows)]\n    let n = 2;\n    n\n}\n';
  const { files, rename } = openFiles({ 'a.rs': code });
  await rename('a.rs', 'n', 'm', { line: 5 });
  expect(files['a.rs']).toBe(code.replaceAll(/\bn\b/g, 'm'));
});

test('users of a module that runs code when loaded go on loading it', async () => {
  const { files, move } = openFiles({
    'a.py': 'print("loaded")\n\n\ndef f():\n    return 1\n',
    'main.py': 'from a import f\nf()\n',
  });
  expect((await move('a.py', 'f', 'b.py')).verdict).toBe('mechanical');
  expect(files['main.py']).toBe('from a import f\nf()\n');
  expect(files['a.py']).toContain('from b import f');
});

test.each([
  ['a.ts', 'export const f = 1;\nf;\n', 'f', 'export const f = 2;', 'export const f = 2;\nf;\n'],
  [
    'a.ts',
    '// Old.\nexport function f() {}\n',
    'f',
    '// New.\nfunction f() { return 1; }',
    '// New.\nexport function f() { return 1; }\n',
  ],
  [
    'a.py',
    'class A:\n    @cache\n    def f(s):\n        pass\n',
    'A.f',
    '@cache\ndef f(s):\n    return """a\nb"""\n',
    'class A:\n    @cache\n    def f(s):\n        return """a\nb"""\n',
  ],
  [
    'a.py',
    'class A:\n    def f(s):\n        pass\n',
    'f',
    'def f(s):\n        return 1',
    'class A:\n    def f(s):\n        return 1\n',
  ],
  ['a.go', 'package a\n\ntype T struct{}\n', 'T', 'type T int', 'package a\n\ntype T int\n'],
  ['a.go', 'package a\n\nconst N = 1\n', 'N', 'const N = 2', 'package a\n\nconst N = 2\n'],
  [
    'A.java',
    'class A {\n  int f() {\n    return 1;\n  }\n}\n',
    'f',
    'int f() {\n  return 2;\n}',
    'class A {\n  int f() {\n    return 2;\n  }\n}\n',
  ],
  ['a.rs', '#[inline]\npub fn f() {}\n', 'f', '#[cold]\npub fn f() {}', '#[cold]\npub fn f() {}\n'],
])('update replaces the whole definition in %s: %j', async (file, before, name, code, after) => {
  const { files, update } = openFiles({ [file]: before });
  await update(file, name, code);
  expect(files[file]).toBe(after);
});

test.each([
  ['def f(:\n    pass', /would not parse at line 1/],
  ['def g():\n    pass', /does not define f/],
  [' \n', /empty/],
])('update refuses %j', async (code, message) => {
  await expect(openFiles({ 'a.py': 'def f():\n    pass\n' }).update('a.py', 'f', code)).rejects.toThrow(
    message,
  );
});

const steps = (count: number, line: string) => `${line}\n`.repeat(count);

test.each([
  [
    'a handler could see half-written variables',
    `def f(n):\n    try:\n${steps(14, '        n = g(n)')}    finally:\n        print(n)\n`,
  ],
  [
    'a closure sees the variable change',
    `def f(n):\n    h = lambda: n\n${steps(14, '    n = g(h)')}    return h\n`,
  ],
  [
    'a variable may have no value',
    `def f(n):\n    if n:\n        m = 1\n${steps(3, '    yield')}${steps(14, '    if n: g(m)')}`,
  ],
  [
    'the run always throws',
    `def f(n):\n    if n:\n        raise E(\n${steps(8, '            n,')}        )\n${steps(4, '    yield')}`,
  ],
  ['it reads its own variables by name', `def f(n):\n${steps(14, '    g(n)')}    return locals()\n`],
])('nothing is extracted where %s', async (_, code) => {
  const { extractions, skipped } = await openFiles({ 'a.py': code }).split(12);
  expect(extractions).toEqual([]);
  expect(skipped).toMatchObject([{ function: 'f' }]);
});

test.each([
  ['a guarding semicolon', `${steps(8, '  g(n)')}  ;`],
  ['a block', `  if (n) {\n${steps(6, '    g(n)')}  }\n  `],
])('after %s, an extracted call does not run on into the next statement', async (_, run) => {
  const rest = `(async () => {\n${steps(4, '    await this.g()')}  })()\n`;
  const { files, split } = openFiles({ 'a.mjs': `export function f(n) {\n${run}${rest}}\n` });
  expect((await split(12)).extractions).toHaveLength(1);
  expect(files['a.mjs']).toMatch(/fStep\(n\)\s*;\s*\(async/);
});
