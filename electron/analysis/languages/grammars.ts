import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as TreeSitter from 'web-tree-sitter';
import { LatheError } from '../../../shared/errors.ts';
import { copyTree } from './copy-tree.ts';
import { SourceText, type SyntaxTree } from './syntax.ts';

export const MAX_PARSE_MILLISECONDS = 10_000;

/** In pages of 64 KiB: the sizes that web-tree-sitter would choose. */
const MEMORY_PAGES = { initial: 512, maximum: 32_768 };

let memory: WebAssembly.Memory;
let runtime: typeof TreeSitter | undefined;
let starting: Promise<void> | undefined;
const parsers = new Map<string, TreeSitter.Parser>();

/** Must have finished before the first `parseWithGrammar`. Jobs need not call it. */
export function startParser(): Promise<void> {
  starting ??= import('web-tree-sitter').then(async (loaded) => {
    memory = new WebAssembly.Memory(MEMORY_PAGES);
    await loaded.Parser.init({ wasmMemory: memory });
    runtime = loaded;
  });
  return starting;
}

export function getParser(grammar: string): TreeSitter.Parser {
  if (!runtime) throw new Error('startParser() has not finished.');
  let parser = parsers.get(grammar);
  if (!parser) {
    const file = createRequire(import.meta.url).resolve(
      `@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`,
    );
    parser = new runtime.Parser();
    parser.setLanguage(runtime.Language.loadSync(new WebAssembly.Module(readFileSync(file))));
    parsers.set(grammar, parser);
  }
  return parser;
}

/** Fails with the code `limit` on text that is nested too deeply or takes too long. */
export function parseWithGrammar(grammar: string, text: string): SyntaxTree {
  const parser = getParser(grammar);
  const deadline = Date.now() + MAX_PARSE_MILLISECONDS;
  const tree = parser.parse(text, null, { progressCallback: () => Date.now() > deadline });
  if (!tree) {
    parser.reset();
    throw new LatheError(`took more than ${MAX_PARSE_MILLISECONDS / 1000} s to parse`, { code: 'limit' });
  }
  try {
    return copyTree(tree, memory, new SourceText(text));
  } finally {
    tree.delete();
  }
}
