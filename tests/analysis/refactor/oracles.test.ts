// Each program is refactored many times over, then built and run by its own toolchain, and must print what it did.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openFiles, readTree } from './support.ts';

const TSC = path.resolve('node_modules/.bin/tsc');
const open = (name: string) =>
  openFiles(readTree(readFileSync(path.join(import.meta.dirname, 'fixtures', `${name}.tree`), 'utf8')));

async function expectVerified(step: Promise<{ verdict: string; uncertain: unknown[] }>) {
  const { verdict, uncertain } = await step;
  expect.soft({ verdict, uncertain }).toEqual({ verdict: 'mechanical', uncertain: [] });
}

test('a Python package runs as before', async () => {
  const { files, rename, move, split, run } = open('python');
  const before = run(['python3', 'main.py']);
  await expectVerified(rename('shop/cart.py', 'total', 'add_up'));
  await expectVerified(rename('shop/cart.py', 'add_up.discount', 'rebate'));
  await expectVerified(rename('shop/cart.py', 'GiftCart.add', 'put'));
  await expectVerified(rename('shop/cart.py', 'Cart.put.count', 'times'));
  await expectVerified(move('shop/cart.py', 'label', 'shop/labels.py'));
  await expectVerified(move('shop/cart.py', 'add_up', 'shop/sums/adding.py'));
  expect(files['shop/__init__.py']).toBe(
    'from .cart import Cart\nfrom .sums.adding import add_up\n\n__all__ = ["Cart", "add_up"]\n',
  );
  expect(files['shop/labels.py']).toBe(
    'from decimal import Decimal\n\n\ndef label(amount):\n    return f"{Decimal(amount)} coins"\n',
  );
  expect(files['shop/cart.py']).not.toMatch(/math|Decimal|Adds up/);
  expect(files['main.py']).toContain('Basket().add(1)');
  expect((await split(12)).extractions.length).toBeGreaterThan(0);
  expect(run(['python3', 'main.py'])).toBe(before);
});

test('a CommonJS program runs as before', async () => {
  const { files, rename, move, split, run } = open('javascript');
  const before = run([process.execPath, 'main.js']);
  await expectVerified(rename('cart.js', 'total', 'addUp'));
  await expectVerified(rename('cart.js', 'addUp.sum', 'whole', { type: 'variable' }));
  await expectVerified(move('cart.js', 'name', 'lib/names.js'));
  await expectVerified(move('cart.js', 'round', 'lib/names.js'));
  expect(files['cart.js']).toContain('{ sum: whole, rounded');
  expect(files['cart.js']).not.toContain('node:path');
  expect((await split(12)).extractions).toHaveLength(1);
  expect(run([process.execPath, 'main.js'])).toBe(before);
});

test('a TypeScript program type-checks and runs as before', async () => {
  const { files, rename, move, split, run } = open('typescript');
  await expectVerified(rename('shapes.ts', 'measure', 'weigh'));
  await expectVerified(rename('shapes.ts', 'weigh.shapes', 'all'));
  await rename('shapes.ts', 'Square.area', 'size');
  await rename('shapes.ts', 'Square.side', 'edge');
  await expectVerified(move('shapes.ts', 'weigh', 'util/numbers.ts'));
  await expectVerified(move('shapes.ts', 'Shape', 'types/shape.ts'));
  await expectVerified(move('shapes.ts', 'describe', 'describe.ts'));
  expect(files['main.ts']).toContain('{ measure: weigh }');
  expect(files['util/numbers.ts']).toContain('@param all what');
  expect((await split(10)).extractions).toHaveLength(1);
  expect(run([TSC], [process.execPath, 'out/main.js'])).toBe('30 size 6 end,big 2,small 1,T,t\n');
}, 60_000);

test('a Go module builds and runs as before', async () => {
  const { files, rename, move, split, run } = open('go');
  await expectVerified(rename('cart/cart.go', 'Total', 'Sum'));
  await expectVerified(rename('cart/cart.go', 'Item.Price', 'Worth'));
  await rename('cart/cart.go', 'Item', 'Article', { type: 'class' });
  await expect(rename('cart/cart.go', 'Sum', 'sum')).rejects.toThrow(/no longer be visible/);
  await expect(move('cart/cart.go', 'Sum', 'sums/sums.go')).rejects.toThrow(/double .* would not be visible/);
  await expectVerified(move('cart/cart.go', 'Article', 'cart/article.go', { type: 'class' }));
  await expectVerified(move('cart/cart.go', 'Shout', 'words/words.go'));
  expect(files['cart/article.go']).toMatch(/\/\/ Article is one[^]*Worth/);
  expect((await split(11)).extractions).toHaveLength(1);
  expect(run(['go', 'run', '.'])).toBe('start\n1\n5\nend\n2\n8 3 COINS A 1\n');
}, 180_000);

test('a Java program compiles and runs as before', async () => {
  const { files, rename, move, split, run } = open('java');
  await expectVerified(rename('shop/Item.java', 'Item', 'Article'));
  await expectVerified(rename('shop/Article.java', 'price', 'worth'));
  await expectVerified(rename('shop/Article.java', 'total', 'addUp'));
  await expect(rename('shop/Article.java', 'toString', 'show')).rejects.toThrow(/outside the workspace/);
  await expectVerified(move('shop/Priced.java', 'Priced', 'shop/api'));
  await expectVerified(move('shop/Article.java', 'Article', 'shop/goods'));
  expect(Object.keys(files).sort()).toEqual([
    'app/Main.java',
    'shop/Tax.java',
    'shop/api/Priced.java',
    'shop/goods/Article.java',
  ]);
  await move('shop/goods/Article.java', 'addUp', 'shop/Sums.java');
  await move('shop/goods/Article.java', 'RATE', 'shop/Tax.java');
  expect(files['app/Main.java']).toMatch(/import static shop.Sums.addUp;[^]* Sums.addUp\(/);
  expect((await split(11)).extractions).toHaveLength(1);
  expect(run(['javac', '-d', 'out', ...Object.keys(files)], ['java', '-cp', 'out', 'app.Main'])).toBe(
    'start\n1\n5\nend\n2\n8 01\n',
  );
}, 120_000);

test('a Rust crate compiles without warnings and runs as before', async () => {
  const { files, rename, move, split, run } = open('rust');
  await expectVerified(rename('src/cart.rs', 'total', 'add_up'));
  await rename('src/cart.rs', 'Priced.price', 'worth');
  await expectVerified(rename('src/cart.rs', 'label.amount', 'coins'));
  await rename('src/cart.rs', 'Item.cost', 'pence');
  await expectVerified(move('src/cart.rs', 'label', 'src/labels.rs'));
  await expectVerified(move('src/cart.rs', 'Item', 'src/cart/item.rs'));
  expect(files['src/cart/item.rs']).toMatch(/\/\/\/ One thing[^]*pub\(crate\) pence[^]*\{ pence: cost \}/);
  expect((await split(11)).extractions).toHaveLength(1);
  expect(run(['rustc', '--edition=2021', '-Dwarnings', 'src/main.rs'], ['./main'])).toBe(
    '5 4 4 1\nstart\n1\nbig 5\n5\nend\n2\n2\n3\n',
  );
}, 120_000);
