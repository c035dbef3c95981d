import { expect, test } from 'vitest';
import { findCycles } from '../../electron/analysis/index/cycles.ts';
import { suggestExtractions } from '../../electron/analysis/metrics/extraction.ts';
import { viewOf } from '../support/analysis.ts';

async function measure(file: string, text: string) {
  const project = await viewOf({ [file]: text });
  const metrics = project.get('metrics', `/project/${file}`)!;
  expect(metrics.errorLine).toBeUndefined();
  return {
    ...metrics,
    extractions: () => suggestExtractions(project, `/project/${file}`, metrics.functions[0]!),
  };
}

// A loop (+1), holding an if (+2) with `a and b or c` (+2), an else-if (+1) and an else (+1).
test.each([
  [
    'a.py',
    'class K:\n  def f(self, a, b):\n    for x in a:\n      if a and b or x: y = 1\n      elif b: y = 2\n      else: y = 3\n',
  ],
  [
    'a.ts',
    'class K { f(a, b) { for (const x of a) { if (a && b || x) { let y } else if (b) {} else {} } } }',
  ],
  [
    'A.java',
    'class K { void f(int a, int b) { for (int x : a) { if (a && b || x) { int y; } else if (b) {} else {} } } }',
  ],
  [
    'a.go',
    'package a\nfunc (k *K) f(a, b int) { for x := range a { if a && b || x { y := 1 } else if b {} else {} } }\n',
  ],
  [
    'a.rs',
    'impl K { fn f(&self, a: u8, b: u8) { for x in a { if a && b || x { let y = 1; } else if b {} else {} } } }',
  ],
])('the same function measures the same in %s', async (file, text) => {
  const { functions } = await measure(file, text);
  expect(functions).toMatchObject([{ name: 'K.f', complexity: 6, cognitive: 7, parameters: 2, locals: 2 }]);
});

test('Python 3.12 is read, a nested function counts by itself, and trailing comments add no length', async () => {
  const { functions, codeLines } = await measure(
    'a.py',
    `type Pair[T] = tuple[T, T]
@decorated
def outer[T](x: T):
    def inner():
        return [y for y in x if y]
    match x:
        case 1: pass
        case _: pass
    try: f"{x["key"]}"
    except* ValueError: pass

    # the end
`,
  );
  expect(functions).toMatchObject([
    { name: 'outer', line: 3, lines: 8, complexity: 3 },
    { name: 'outer.inner', complexity: 3 },
  ]);
  expect(codeLines).toBe(10);
});

test('duplicates may differ in names, comments and documentation, but not in an operator, a string or a block', async () => {
  const body =
    'total = 0\n    for item in items:\n        total += item.price * 2\n        log("a\\nb", total)\n    check(total, items, 1, 2, 3, 4, 5)\n    return total\n';
  const variants = [
    body,
    `"""Documented."""\n    ${body.replaceAll('total', 'amount').replace('= 0', '= 0  # start')}`,
    body.replace('*', '+'),
    body.replace('nb', 'nc'),
    body.replace('        log', '    log'),
  ];
  const { functions } = await measure(
    'a.py',
    variants.map((text, index) => `def f${index}(items):\n    ${text}`).join(''),
  );
  const prints = functions.map(({ fingerprint }) => fingerprint);
  expect(prints.map((print) => prints.indexOf(print))).toEqual([0, 0, 2, 3, 4]);
});

test('advice names the lines to extract with their inputs and outputs, and never a run that returns early', async () => {
  const { extractions } = await measure(
    'a.py',
    `def bill(orders, rate):
    if not orders:
        return 0
    total = 0
    for order in orders:
        if order.paid:
            continue
        total += order.price * rate
    if total < 0:
        return None
    return total
`,
  );
  expect(extractions()).toEqual([
    { line: 4, end_line: 11, inputs: ['orders', 'rate'], outputs: [], complexity: 3, returns: true },
  ]);
});

test('a run that breaks out of a loop around it is not offered, and what the next round reads is an output', async () => {
  const { extractions } = await measure(
    'a.js',
    `function f(items) {
  let sum = 0;
  for (const item of items) {
    if (sum > 9) return;
    if (item.last) break;
    if (item.a) {
      sum += 1;
    } else if (item.b && item.c) {
      sum += 2;
    }
  }
  done(); done(); done();
${'  done();\n  if (stop()) return;\n'.repeat(14)}}`,
  );
  expect(extractions()[0]).toEqual({
    line: 6,
    end_line: 10,
    inputs: ['item', 'sum'],
    outputs: ['sum'],
    complexity: 3,
    returns: false,
  });
});

test('cycles are the shortest ones, even at the end of a very long chain', () => {
  const chain = Array.from(
    { length: 50_000 },
    (_, n) => [`n${n}`, [n < 49_999 ? `n${n + 1}` : 'a']] as const,
  );
  const graph = new Map([...chain, ['a', ['b']], ['b', ['c', 'a']], ['c', ['a', 'd']], ['d', []]] as [
    string,
    string[],
  ][]);
  expect(findCycles(graph)).toEqual([
    ['a', 'b'],
    ['c', 'a', 'b'],
  ]);
});
