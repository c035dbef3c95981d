import { expect, test } from 'vitest';
import { openProject } from '../support/host.ts';

const SHOP = {
  'pyproject.toml': '',
  'README.md': 'Call total to add up.\n',
  'shop/__init__.py': '',
  'shop/tax.py': 'import math\nRATE = 2\ndef tax(x):\n    return math.ceil(x * RATE)\n',
  'shop/cart.py': `"""Carts."""
from .tax import tax as levy
def _base(items): return sum(items)
@cached
def total(items: list, fee=0) -> int:
    """Adds up."""
    return levy(_base(items))  # total
class Cart(Base):
    async def total(self):
        return total([]) if self else 0
`,
  'main.py': 'from shop import cart\nif __name__ == "__main__":\n    cart.total([1])\n',
  'tests/test_cart.py': 'from shop.cart import total as t\nt([])\n',
  'old.rb': 'class Old\n  def run?\n  end\nend\n',
};

async function open(files: Record<string, string | Uint8Array> = SHOP) {
  const { callTool } = await openProject(files);
  const result = async (name: string, input = {}) => {
    const envelope = await callTool(name, input);
    expect(envelope.metadata.errors).toEqual([]);
    return envelope.result!;
  };
  return { callTool, result };
}

const places = (found: Record<string, unknown>) =>
  (found.references as Record<string, string>[]).map(({ file, line, kind }) => `${file}:${line} ${kind}`);

test('references follow aliases, tell namesakes apart, and own up to a text search', async () => {
  const { callTool, result } = await open();
  expect(places(await result('find_references', { symbol: 'shop.cart.total' }))).toEqual([
    'shop/cart.py:5 definition',
    'main.py:3 call',
    'shop/cart.py:10 call',
    'tests/test_cart.py:1 import',
    'tests/test_cart.py:1 import',
    'tests/test_cart.py:2 call',
    'README.md:1 text',
  ]);
  const method = await result('get_symbol_references', { symbol_name: 'Cart.total' });
  expect(method).toMatchObject({ definition_file: 'shop/cart.py', definition_line: 9, total_references: 1 });
  expect(
    await result('get_symbol_references', {
      symbol_name: 'total',
      include_tests: false,
      scope_prefix: 'shop',
    }),
  ).toMatchObject({ definition_line: 5, total_references: 3 });
  expect(places(await result('find_references', { symbol: 'math.ceil', file_type: 'py' }))).toEqual([
    'shop/tax.py:4 call',
  ]);
  expect((await callTool('find_references', { symbol: 'totl' })).metadata.warnings[0]).toContain(
    'Did you mean total?',
  );
});

test('a file is outlined, and one in another language falls back on text and says so', async () => {
  const { callTool, result } = await open({
    ...SHOP,
    'ask.js': 'const app = require("express")();\napp.get("/", (req) => eval(req.query.q));',
  });
  const file_path = 'shop/cart.py';
  expect(await result('analyze_python_file', { file_path })).toMatchObject({
    doc: 'Carts.',
    imports: [{ module: '.tax', name: 'tax', alias: 'levy', line: 2 }],
    functions: [
      { name: '_base' },
      { signature: 'total(items: list, fee = 0): int', doc: 'Adds up.', decorators: ['cached'] },
    ],
    classes: [{ name: 'Cart', bases: ['Base'], methods: [{ name: 'total', is_async: true, complexity: 2 }] }],
  });
  expect(await result('get_file_context', { file_path })).toMatchObject({
    line_count: 10,
    exports: ['total', 'Cart'],
    complexity_score: 2,
    has_security_issues: false,
  });
  expect(await result('get_file_context', { file_path: 'ask.js' })).toMatchObject({
    has_security_issues: true,
  });
  const ruby = await callTool('extract_symbols', { file_path: 'old.rb' });
  expect(ruby.result).toMatchObject({
    method: 'text',
    symbols: [{ name: 'Old' }, { name: 'run?', line: 2 }],
  });
  expect(ruby.metadata.warnings[0]).toContain('text search');
});

test.each([
  ['python', 'def f(a):\n    return a\n'],
  ['javascript', 'export const f = (a) => a;'],
  ['typescript', 'export function f(a: number): number { return a; }'],
  ['java', 'public class A { static int f(int a) { return a; } }'],
  ['go', 'package a\nfunc f(a int) int { return a }'],
  ['rust', 'pub fn f(a: u8) -> u8 { a }'],
])('code given as text is recognised as %s', async (language, code) => {
  const { describeStructure } = await import('../../electron/analysis/index/structure.ts');
  const { jobContextOf } = await import('../support/analysis.ts');
  const structure = describeStructure({ code }, await jobContextOf({}));
  expect([structure.language, structure.symbols.at(-1)?.name]).toEqual([language, 'f']);
});

test('a symbol is extracted whole, with what it needs from its own file and from others', async () => {
  const { callTool, result } = await open();
  const target = { target_type: 'function', target_name: 'total', file_path: 'shop/cart.py' };
  expect(await result('extract_code', target)).toMatchObject({
    line_start: 4,
    line_end: 7,
    context_code: '',
    target_code: expect.stringMatching(/^@cached\ndef total/),
  });
  expect(await result('extract_code', { ...target, include_context: true })).toMatchObject({
    context_code: 'from .tax import tax as levy\n\ndef _base(items): return sum(items)',
  });
  expect(
    await result('get_cross_file_dependencies', { target_file: 'shop/cart.py', target_symbol: 'total' }),
  ).toMatchObject({
    extracted_symbols: [
      { name: 'total' },
      { name: 'tax', confidence: 0.9 },
      { name: '_base' },
      { name: 'RATE', depth: 2, confidence: 0.81 },
    ],
    unresolved_imports: ['math'],
    import_graph: { 'shop/cart.py': ['shop/tax.py'] },
    mermaid: expect.stringContaining('n0 --> n1'),
  });
  const misspelt = await callTool('extract_code', {
    ...target,
    target_name: 'totals',
    closure_detection: true,
  });
  expect(misspelt.metadata).toMatchObject({
    errors: [expect.stringContaining('Did you mean total?')],
    warnings: [expect.stringContaining('closure_detection')],
  });
});

test('a project is surveyed', async () => {
  const { callTool, result } = await open();
  expect(await result('dependency_graph', { file_path: 'shop/cart.py' })).toMatchObject({
    depends_on: ['shop/tax.py'],
    imported_by: [{ file: 'main.py' }, { file: 'tests/test_cart.py' }],
  });
  expect(await result('project_overview')).toMatchObject({
    configs: ['pyproject.toml'],
    entry_points: ['main.py'],
    languages: { python: 5 },
  });
  expect(await result('get_project_map', { complexity_threshold: 1 })).toMatchObject({
    total_files: 5,
    packages: [{ path: 'shop' }, { path: '.', depends_on: ['shop'] }, { path: 'tests' }],
    complexity_hotspots: [{ name: 'Cart.total' }],
  });
  expect(await result('crawl_project', { exclude_dirs: ['tests'], pattern: 'cart' })).toMatchObject({
    summary: { total_files: 1, total_functions: 3, total_classes: 1 },
  });
  expect(await callTool('validate_paths', { paths: ['main.py', 'mian.py', '..'] })).toMatchObject({
    success: false,
    result: {
      accessible: ['main.py'],
      inaccessible: ['mian.py', '..'],
      suggestions: expect.arrayContaining([expect.stringContaining('Did you mean main.py?')]),
    },
  });
});

test('a byte order mark, CRLF, UTF-16 and Latin-1 read like a clean file', async () => {
  const text = 'def f():\n    return "é"\n';
  const files = {
    'bom.py': `\uFEFF${text}`,
    'crlf.py': text.replaceAll('\n', '\r\n'),
    'wide.py': Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'latin.py': Buffer.from(text, 'latin1'),
  };
  const { result } = await open(files);
  for (const file_path of Object.keys(files)) {
    expect(
      await result('extract_code', { target_type: 'function', target_name: 'f', file_path }),
    ).toMatchObject({ target_code: text.trimEnd() });
  }
});

test('a symbol is found by any usual way of qualifying it', async () => {
  const { result } = await open({
    'a.js':
      'function Cart() {}\nCart.prototype.add = function () {};\nconst bag = {};\nbag.add = function () {};\n',
    'src/tax.rs': 'pub fn add() {}\n',
  });
  const spellings = {
    'Cart.prototype.add': ['a.js', 2],
    'Cart#add': ['a.js', 2],
    'bag.add()': ['a.js', 4],
    'crate::tax::add': ['src/tax.rs', 1],
  };
  for (const [symbol, [file, line]] of Object.entries(spellings)) {
    expect((await result('find_references', { symbol })).definitions).toMatchObject([{ file, line }]);
  }
});
