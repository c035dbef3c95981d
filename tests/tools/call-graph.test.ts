import { expect, test } from 'vitest';
import type { Envelope } from '../../shared/envelope.ts';
import type { CallGraphAnswer } from '../../electron/analysis/calls/graph-jobs.ts';
import { writeFiles } from '../support/folders.ts';
import { openProject } from '../support/host.ts';

type Answer = Envelope & { result: CallGraphAnswer };

const FILES = {
  'shop/__init__.py': '',
  'shop/cart.py':
    'from shop import tax\nclass Cart:\n    def __init__(self): pass\n    def total(self): return tax.apply(1)\n',
  'shop/tax.py':
    'from shop import cart\ndef apply(n): return rate(n)\ndef rate(n): return apply(n - 1) if n else 0\n',
  'main.py':
    'from shop.cart import Cart\nfrom shop.tax import rate\ndef main():\n    Cart().total()\n    rate(1)\nmain()\n',
  'web/a"]b.js': 'function main() {}\nmain();\n',
};

async function open() {
  const project = await openProject(FILES);
  return async (name: string, input: object) =>
    (await project.client.call('tools/call', { name, input })) as Answer;
}

test('get_call_graph gives calls, cycles and paths, narrowed as asked', async () => {
  const call = await open();
  const { result: whole } = await call('get_call_graph', {});
  expect(whole.nodes).toContainEqual({
    id: 'shop/cart.py:Cart.total',
    name: 'Cart.total',
    file: 'shop/cart.py',
    line: 4,
    end_line: 4,
  });
  expect(whole.edges).toContainEqual({
    caller: 'main.py:main',
    callee: 'shop/cart.py:Cart.__init__',
    confidence: 1,
    line: 4,
  });
  expect(whole.cycles).toEqual([['shop/tax.py:apply', 'shop/tax.py:rate']]);
  expect(whole.circular_imports).toMatchObject([expect.arrayContaining(['shop/cart.py', 'shop/tax.py'])]);
  expect(whole.mermaid).toContain('["web/a#34;#93;b.js:#60;module#62;"]');

  const { result: near } = await call('get_call_graph', { entry_point: 'main.py:main', depth: 1 });
  expect(near.nodes.map(({ name }) => name)).toEqual(['main', 'Cart.__init__', 'Cart.total', 'rate']);
  expect(near.edges).toHaveLength(3);

  const { result: routes } = await call('get_call_graph', { paths_from: 'main.main', paths_to: 'apply' });
  expect(routes.paths).toEqual([
    ['main.py:main', 'shop/cart.py:Cart.total', 'shop/tax.py:apply'],
    ['main.py:main', 'shop/tax.py:rate', 'shop/tax.py:apply'],
  ]);

  const { result: focused } = await call('get_call_graph', {
    focus_functions: ['total'],
    project_root: 'shop',
  });
  expect(focused.edges).toMatchObject([{ callee: 'shop/tax.py:apply' }]);
});

test('get_graph_neighborhood keeps the centre and what its query returns', async () => {
  const call = await open();
  async function ask(query: string) {
    const input = { center_node_id: 'Cart.total', query, max_nodes: 3 };
    const { result, metadata } = await call('get_graph_neighborhood', input);
    return metadata.warnings[0] ?? result.nodes.slice(1).map(({ name }) => name);
  }
  expect(await ask("MATCH (n)-[:calls]->(m:function) WHERE m.name CONTAINS 'total' RETURN n, m")).toEqual([
    'main',
  ]);
  expect(await ask('match (a)<-[:CALLS]-(b) where b.depth = 0 return a')).toEqual(['apply']);
  expect(
    await ask(
      "WHERE name = 'main' OR file STARTS WITH 'shop' AND depth > 1 AND name != 'x or y' ORDER BY name DESC",
    ),
  ).toEqual(['rate', 'main']);
  expect(await ask('ORDER BY name LIMIT 1')).toEqual(['<module>']);
  expect(await ask('MATCH (n) WHERE n.size > 3')).toContain('no effect. There is no field "size"');
  expect(await ask("WHERE name MATCHES '('")).toContain('no effect. Invalid regular expression');
});

test('get_graph_neighborhood takes either form of id, and says when it is cut short or a name is wrong', async () => {
  const call = await open();
  const around = (input: object) => call('get_graph_neighborhood', input);
  const { result } = await around({
    center_node_id: 'python::shop.cart::method::total',
    direction: 'incoming',
  });
  expect(result).toMatchObject({
    truncated: false,
    nodes: [
      { id: 'shop/cart.py:Cart.total', depth: 0 },
      { id: 'main.py:main', depth: 1 },
      { id: 'main.py:<module>', depth: 2 },
    ],
  });
  expect(result.edges).toContainEqual(
    expect.objectContaining({
      from_id: 'main.py:main',
      to_id: 'shop/cart.py:Cart.total',
      edge_type: 'calls',
    }),
  );

  const cut = await around({ center_node_id: 'shop/tax.py:apply', max_nodes: 2, query: 'x' });
  expect(cut.result).toMatchObject({ truncated: true, nodes: { length: 2 } });
  expect(cut.metadata.warnings).toEqual([expect.stringContaining('query has no effect')]);
  expect((await around({ center_node_id: 'totl' })).metadata.errors.join()).toContain('Did you mean total');
  expect((await around({ center_node_id: 'main' })).metadata.errors.join()).toContain(
    'could be main.py:main, web/',
  );
});

test('an edit is seen by the next call', async () => {
  const { client, root } = await openProject({ 'a.py': 'def a(): pass\n' });
  const graph = async () =>
    ((await client.call('tools/call', { name: 'get_call_graph', input: {} })) as Answer).result;
  expect((await graph()).edges).toEqual([]);
  writeFiles(root, { 'a.py': 'def a(): pass\na()\n' });
  expect((await graph()).edges).toHaveLength(1);
});
