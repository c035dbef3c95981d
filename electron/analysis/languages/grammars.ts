import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as TreeSitter from 'web-tree-sitter';
import { LatheError } from '../../../shared/errors.ts';
import { copyTree } from './copy-tree.ts';
import { mendSignatures, mendTypeExports } from './javascript/mend-tree.ts';
import { SourceText, type SyntaxTree } from './syntax.ts';
import { listEdits } from './tree-edits.ts';

export const MAX_PARSE_MILLISECONDS = 10_000;

/** In pages of 64 KiB: the sizes that web-tree-sitter would choose. */
const MEMORY_PAGES = { initial: 512, maximum: 32_768 };

let memory: WebAssembly.Memory;
let runtime: typeof TreeSitter | undefined;
let starting: Promise<void> | undefined;
const parsers = new Map<string, TreeSitter.Parser>();
let latest: { file: string; grammar: string; text: string; tree: TreeSitter.Tree } | undefined;

/** Must have finished before the first `parseWithGrammar`. Jobs need not call it. */
export function startParser(): Promise<void> {
  starting ??= import('web-tree-sitter').then(async (loaded) => {
    memory = new WebAssembly.Memory(MEMORY_PAGES);
    await loaded.Parser.init({ wasmMemory: memory });
    runtime = loaded;
  });
  return starting;
}

function requireRuntime(): typeof TreeSitter {
  if (!runtime) throw new Error('startParser() has not finished.');
  return runtime;
}

export function getParser(grammar: string): TreeSitter.Parser {
  const { Parser, Language } = requireRuntime();
  let parser = parsers.get(grammar);
  if (!parser) {
    const file = createRequire(import.meta.url).resolve(
      `@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`,
    );
    parser = new Parser();
    parser.setLanguage(Language.loadSync(new WebAssembly.Module(readFileSync(file))));
    parsers.set(grammar, parser);
  }
  return parser;
}

function runParser(grammar: string, text: string, earlier?: TreeSitter.Tree): TreeSitter.Tree {
  const parser = getParser(grammar);
  const deadline = Date.now() + MAX_PARSE_MILLISECONDS;
  const tree = parser.parse(text, earlier, { progressCallback: () => Date.now() > deadline });
  if (tree) return tree;
  parser.reset();
  throw new LatheError(`took more than ${MAX_PARSE_MILLISECONDS / 1000} s to parse`, { code: 'limit' });
}

/** How the parser recovers from an error depends on what it reuses, so only valid code is parsed this way. */
function parseFromLatest(grammar: string, text: string, file?: string): TreeSitter.Tree | undefined {
  const earlier = latest;
  latest = undefined;
  if (!earlier) return undefined;
  try {
    if (earlier.file !== file || earlier.grammar !== grammar) return undefined;
    const edits = listEdits(earlier.text, text);
    const added = edits.reduce((sum, { startIndex, newEndIndex }) => sum + newEndIndex - startIndex, 0);
    if (added > text.length / 2) return undefined;
    for (const edit of edits) earlier.tree.edit(new (requireRuntime().Edit)(edit));
    const tree = runParser(grammar, text, earlier.tree);
    if (!tree.rootNode.hasError) return tree;
    tree.delete();
    return undefined;
  } finally {
    earlier.tree.delete();
  }
}

function parseAs(source: SourceText, grammar: string, text: string, file?: string): SyntaxTree {
  const tree = parseFromLatest(grammar, text, file) ?? runParser(grammar, text);
  try {
    return copyTree(tree, memory, source);
  } finally {
    if (file === undefined || tree.rootNode.hasError) tree.delete();
    else latest = { file, grammar, text, tree };
  }
}

/**
 * Fails with the code `limit` on text that is nested too deeply or takes too long. Of two versions of one `file` in
 * a row, the second is parsed only where it differs.
 */
export function parseWithGrammar(grammar: string, text: string, file?: string): SyntaxTree {
  const source = new SourceText(text);
  const tree = parseAs(source, grammar, text, file);
  if (tree.errorOffsets.length === 0 || !/^(typescript|tsx)$/.test(grammar)) return tree;
  return mendTypeExports(mendSignatures(tree, (mended) => parseAs(source, grammar, mended)));
}
