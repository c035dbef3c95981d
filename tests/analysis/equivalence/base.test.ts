import { expect, test } from 'vitest';
import { readCases, review } from './support.ts';

async function split(text: string, main = 'main.py') {
  const [{ before, after }] = readCases(`### trap: tangled\n${text}`, main);
  const result = await review(before, after);
  const base = Object.fromEntries(result.files.map((file) => [file.label, file.base]));
  const operations = result.operations.map(({ kind, subject }) => `${kind} ${subject}`);
  return {
    ...result,
    base,
    operations,
    before,
    places: result.residual.map(({ file, line }) => `${file}:${line}`),
  };
}

test('a function that moved, was renamed and was edited leaves only the edit', async () => {
  const result = await split(`«import math


def tax(n):
    return math.ceil(n / 5)


def calc(total, qty):
    if qty >= 10:
        return total * 5 // 100
    return 0¦from pricing import discount, tax»


print(tax(1), «calc¦discount»(200, 10))
=== «¦pricing.py»
import math
import sys


def tax(n):
    return math.ceil(n / 5)


def discount(total, qty):
    # Bulk orders.
    if qty >= 100:
        sys.exit()
    if qty > 10:
        return total * 5 // 100
    return 0
`);
  expect(result.verdict).toBe('logic');
  expect(result.base['pricing.py']).toBe(
    'import math\n\n\ndef tax(n):\n    return math.ceil(n / 5)\n\n\n' +
      'def discount(total, qty):\n    if qty >= 10:\n        return total * 5 // 100\n    return 0\n',
  );
  expect(result.files.map(({ needsReview }) => needsReview)).toEqual([true, false]);
  expect(result.operations).toEqual(
    expect.arrayContaining(['moved tax, discount', 'renamed calc → discount']),
  );
  expect(result.places).toEqual(['pricing.py:2', 'pricing.py:11', 'pricing.py:12', 'pricing.py:13']);
  expect(result.files[0].functions).toMatchObject([
    {
      before: { file: 'main.py', name: 'calc', line: 8 },
      after: { file: 'pricing.py', name: 'discount', line: 9 },
    },
  ]);
  expect(result.moves.map(({ name, edited, verified }) => [name, edited, verified])).toEqual([
    ['tax', false, true],
    ['discount', true, true],
  ]);
});

test('a rename is applied inside the lines that are put back', async () => {
  const { base, places } = await split(
    `function f(«id¦key») {\n  const n = «id+1¦key + 1»;\n  return { «id¦id: key», n«¦, more: 1» };\n}\n`,
    'main.mjs',
  );
  expect(base['main.mjs']).toBe('function f(key) {\n  const n = key + 1;\n  return { id: key, n };\n}\n');
  expect(new Set(places)).toEqual(new Set(['main.mjs:3']));
});

test.each([
  [
    'main.py',
    '«¦import os\n»import sys\n\n«def old():\n    return sys.argv\n\n¦»def f(a):\n    «return a + 1¦# Why.\n    return a - os.sep»\n«¦\nprint(f(1))\n»',
  ],
  ['main.mjs', "import { a«¦, b» } from 'x';\nexport function f() {\n  «a();¦if (b) {\n    a();\n  }»\n}\n"],
  [
    'main.go',
    'package main\n\nimport (\n\t"fmt"\n«¦\t"os"\n»)\n\nfunc main() {\n\tfmt.Println(«1¦os.Args»)\n}\n',
  ],
  [
    'Main.java',
    'class Main {\n  int f() {\n«    g();\n¦»    return 1;\n  }\n«¦\n  int h() { return 2; }\n»}\n',
  ],
  ['main.rs', 'fn main() {\n    let a = «1¦2»;\n«¦    g(a);\n»}\n'],
])('a change of logic alone leaves %s as it was', async (main, text) => {
  const { base, before, operations, lines } = await split(text, main);
  expect(base).toEqual(before);
  expect(operations).toEqual([]);
  expect(lines.mechanical).toBe(0);
});

test('a rename that cannot be verified stays in the logic, and one beside it does not', async () => {
  const { base, verdict, residual } = await split(
    'def «f¦g»():\n    pass\ndef «a¦b»():\n    pass\nprint(«f¦g».__name__)\n«a¦b»()\n',
  );
  expect(verdict).toBe('unknown');
  expect(residual[0].reason).toContain('main.py:5 reads its name');
  expect(base['main.py']).toBe('def f():\n    pass\ndef b():\n    pass\nprint(f.__name__)\nb()\n');
});

test('statements that swapped go back, and the formatting around them stays', async () => {
  const { base } = await split('x«=¦ = »0\n«print(1)\nprint(2)¦print(2)\nprint(1)»\n');
  expect(base['main.py']).toBe('x = 0\nprint(1)\nprint(2)\n');
});

test('a move that changes what a name means is shown, and not verified', async () => {
  const { moves, operations } = await split(
    '«¦from b import f\n»K = 1\n«def f():\n    return K\n¦»print(f())\n=== b.py\nK = 9\n«¦def f():\n    return K\n»',
  );
  expect(moves).toMatchObject([{ name: 'f', verified: false }]);
  expect(operations).toEqual([]);
});

test('renaming an export adds a note about outside callers', async () => {
  const { notes } = await split('export function «f¦g»() {}\n', 'main.mjs');
  expect(notes).toEqual([expect.stringContaining('callers outside the workspace')]);
});

test.each([
  ['main.py', 'x = 1  # «¦noqa»\n'],
  ['main.py', '#!/usr/bin/env python«¦3»\nx = 1\n'],
  ['main.py', 'x = []  # type: list[«int¦str»]\n'],
  ['main.py', '«import gevent\nimport requests¦import requests\nimport gevent»\nprint(gevent, requests)\n'],
  ['test_a.py', 'def «test_¦check_»a():\n    pass\n'],
  ['test_a.py', 'def test_a(«tmp_path¦folder»):\n    print(«tmp_path¦folder»)\n'],
  ['main.ts', '«¦// @ts-ignore\n»f(1);\n'],
  ['main.ts', '// @ts-expect-error\n«f(1);\ng(2);¦f(1); g(3);»\n'],
  ['main.ts', 'class A { constructor(private «a¦b»: number) {} }\n'],
  ['main.ts', 'enum E { «A¦B» }\n'],
  ['main.js', 'const a = «¦/* @__PURE__ */ »f();\n'],
  ['a_test.go', 'package a\nfunc ExampleF() {\n\tF()\n\t// Output: «1¦2»\n}\n'],
  ['a.go', 'package a\n// #define N «1¦2»\nimport "C"\n'],
  ['lib.rs', '/// ```\n/// assert!(«true¦false»);\n/// ```\npub fn f() {}\n'],
  ['lib.rs', '#[no_mangle]\npub extern "C" fn «f¦g»() {}\n'],
  ['A.java', 'class A { void f(@RequestParam String «a¦b») {} }\n'],
])('what tools read in %s is not mechanical: %j', async (main, text) => {
  expect((await split(text, main)).verdict).not.toBe('mechanical');
});

test('code that does not parse, and other kinds of file, are compared as text', async () => {
  const { verdict, files, base } = await split(
    'def f(«)¦»:\n    pass\n=== a.yaml\nkey: «1¦ 1»\n=== b.py\nx«=¦ = »1\n',
  );
  expect(verdict).toBe('unknown');
  expect(files.map(({ fallback }) => fallback)).toEqual([
    expect.stringContaining('not code'),
    expect.stringContaining('does not parse'),
    undefined,
  ]);
  expect(base['b.py']).toBe('x = 1\n');
});

test('a file rename that misses an importer goes back with its imports, and spares the rename beside them', async () => {
  const { operations } = await split(`def «calc¦total»():
    from «util¦sums» import add
    return add(1, 2)
print(«calc¦total»())
=== «util¦sums».py
def add(a, b):
    return a + b
=== other.py
from util import add
print(add(2, 3))
`);
  expect(operations).toEqual(['renamed calc → total']);
});
