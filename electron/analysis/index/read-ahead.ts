/** Trees that one worker parses for another, which is busy with earlier files. They pass through shared memory. */
import { intern } from '../languages/copy-tree.ts';
import { SyntaxNode, type SyntaxTree } from '../languages/syntax.ts';
import type { Document } from './document.ts';

/** A node is its type, field and naming; its start; its end; and the count of the children that follow it. */
const NODE_WORDS = 4;
const WORDS_PER_CHARACTER = 2;
/** Trees that do not fit are parsed by the worker that needs them. */
const MAX_WORDS = 32_000_000;
const TAKEN = -1;

export interface SharedTrees {
  /** For each file, where its tree starts in `words`; 0 until it is there. */
  places: Int32Array;
  /** The first word counts those in use. A tree is the place and size of its header, its nodes, then the header. */
  words: Int32Array;
}

interface Header {
  key: string;
  names: string[];
  errorOffsets: number[];
}

const createWords = (count: number): Int32Array => new Int32Array(new SharedArrayBuffer(count * 4));

export function createSharedTrees(files: number, characters: number): SharedTrees {
  return {
    places: createWords(files),
    words: createWords(Math.min(MAX_WORDS, characters * WORDS_PER_CHARACTER)),
  };
}

export const isWanted = ({ places }: SharedTrees, index: number): boolean =>
  Atomics.load(places, index) === 0;

export function putTree({ places, words }: SharedTrees, index: number, key: string, tree: SyntaxTree): void {
  const names = new Map([['', 0]]);
  const numberOf = (name = ''): number => names.get(name) ?? names.set(name, names.size).size - 1;
  const nodes: number[] = [];
  tree.rootNode.walk(({ type, field, isNamed, startIndex, endIndex, children }) => {
    const kind = (numberOf(type) << 16) | (numberOf(field) << 1) | Number(isNamed);
    nodes.push(kind, startIndex, endIndex, children.length);
  });
  const header: Header = { key, names: [...names.keys()], errorOffsets: tree.errorOffsets };
  const bytes = Buffer.from(JSON.stringify(header));
  const size = 2 + nodes.length + Math.ceil(bytes.length / 4);
  if (Atomics.load(words, 0) + size >= words.length) return;
  const start = Atomics.add(words, 0, size) + 1;
  if (start + size > words.length) return;
  const headerAt = start + 2 + nodes.length;
  words.set([headerAt, bytes.length], start);
  words.set(nodes, start + 2);
  bytes.copy(Buffer.from(words.buffer, headerAt * 4, bytes.length));
  Atomics.store(places, index, start);
}

/** Never waits. If the tree is not there yet, nobody else will start on it; nor is one of another text given. */
export function takeTree(
  { places, words }: SharedTrees,
  index: number,
  document: Document,
): SyntaxTree | undefined {
  const start = Atomics.compareExchange(places, index, 0, TAKEN);
  if (start <= 0) return undefined;
  const bytes = Buffer.from(words.buffer, (words[start] ?? 0) * 4, words[start + 1]);
  const header = JSON.parse(bytes.toString()) as Header;
  const { source, identity } = document;
  if (header.key !== identity.key) return undefined;
  const names = header.names.map(intern);
  let next = start + 2;
  function readNode(parent: SyntaxNode | null): SyntaxNode {
    const at = next;
    next += NODE_WORDS;
    const kind = words[at] ?? 0;
    const field = names[(kind & 0xffff) >> 1] || undefined;
    const node = new SyntaxNode(
      names[kind >> 16] ?? '',
      field,
      (kind & 1) === 1,
      words[at + 1] ?? 0,
      words[at + 2] ?? 0,
      parent,
      source,
    );
    const count = words[at + 3] ?? 0;
    if (count === 0) return node;
    const children = [readNode(node)];
    while (children.length < count) children.push(readNode(node));
    node.children = children;
    return node;
  }
  return { rootNode: readNode(null), source, errorOffsets: header.errorOffsets };
}
