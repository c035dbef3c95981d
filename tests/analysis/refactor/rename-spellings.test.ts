import { expect, test } from 'vitest';
import { openFiles, readTree } from './support.ts';

test('Python runs as before after renames that strings, forwarded keywords and replace must follow', async () => {
  const { files, rename, run } = openFiles(
    readTree(`=== shop/cart.py
import dataclasses
@dataclasses.dataclass
class Item:
    price: int
    def cost(self): return dataclasses.replace(self, price=2).price
class Other:
    def cost(self): return 0
def total(item, times=1): return item.cost() * times if isinstance(item, Item) else 0
def bill(item, **options): return total(item, **options)
=== main.py
from unittest import mock
from shop import cart
item = cart.Item(price=1)
with mock.patch("shop.cart.total", lambda item: 7):
    print(cart.bill(item), "total")
print(cart.bill(item, times=3), getattr(item, "price"), hasattr(cart.Other(), "price"))
`),
  );
  const before = run(['python3', 'main.py']);
  await rename('shop/cart.py', 'total', 'add_up');
  await rename('shop/cart.py', 'Item.price', 'amount');
  await rename('shop/cart.py', 'add_up.times', 'count');
  expect(files['main.py']).toContain('mock.patch("shop.cart.add_up"');
  expect(files['main.py']).toContain('count=3), getattr(item, "amount"), hasattr(cart.Other(), "price")');
  expect(run(['python3', 'main.py'])).toBe(before);
});

test('links in documentation follow a class and a method, and the rename is still verified', async () => {
  const { files, rename } = openFiles({
    'Cart.java':
      '/** A Cart. */\nclass Cart {\n  /** Like {@link #size()} and {@link List#size()}. */\n  int size() { return 1; }\n}\n',
    'Till.java':
      '/** Takes a {@link Cart} by its {@link Cart#size()}, not {@link #size}. */\nclass Till { Cart cart; }\n',
  });
  expect((await rename('Cart.java', 'size', 'count')).verdict).toBe('mechanical');
  expect((await rename('Cart.java', 'Cart', 'Basket', { type: 'class' })).verdict).toBe('mechanical');
  expect(files['Basket.java']).toContain('Like {@link #count()} and {@link List#size()}.');
  expect(files['Till.java']).toContain('a {@link Basket} by its {@link Basket#count()}, not {@link #size}.');
});

test('files with the same text all follow, and so does a key of a known object', async () => {
  const user = "import { Cart } from './cart.mjs';\nconsole.log(new Cart().total());\n";
  const { files, rename } = openFiles({
    'cart.mjs': "export class Cart { total() { return 1; } }\nconst cart = new Cart();\ncart['total']();\n",
    'a.mjs': user,
    'b.mjs': user,
  });
  await rename('cart.mjs', 'Cart.total', 'sum');
  expect(Object.values(files).join('')).not.toContain('total');
});
