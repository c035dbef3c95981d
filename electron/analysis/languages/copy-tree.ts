/**
 * Copies a tree out of WebAssembly by reading tree-sitter's structures in place, which is many times faster
 * than its cursor. The offsets below are those of `subtree.h` and `parser.h` on wasm32. They are why
 * package.json pins web-tree-sitter exactly, and a test compares the copy with the cursor's, node for node.
 */
import type { Language, Tree } from 'web-tree-sitter';
import { LatheError } from '../../../shared/errors.ts';
import { SyntaxNode, type SourceText, type SyntaxTree } from './syntax.ts';

/** Analyses recurse over trees, and this depth leaves each of them room on the stack. */
const MAX_TREE_DEPTH = 600;

/** A subtree is eight bytes: a small leaf in place, or a pointer to a node that its children lie just before. */
const SUBTREE_BYTES = 8;
const INLINE = { flag: 1, visible: 2, named: 4, extra: 8, missing: 32, symbol: 1, padding: 6, size: 7 };
const HEAP = { padding: 4, size: 16, childCount: 36, symbol: 40, flags: 44, production: 66 };
const FLAG = { visible: 1, named: 2, extra: 4, missing: 512 };
const GRAMMAR = { productions: 28, aliasWidth: 36, fieldSlices: 64, fields: 68, metadata: 72, aliases: 84 };
const ERROR_SYMBOL = 0xffff;

/** What one rule of the grammar says of its children, by their position among those that are not extras. */
interface Production {
  aliases: number[];
  fields: (string | undefined)[];
}

interface Grammar {
  types: string[];
  named: boolean[];
  productions: Production[];
}

const grammars = new WeakMap<Language, Grammar>();

const addressOf = (handle: Tree | Language): number => (handle as unknown as [number])[0];

/** A property key is interned, so comparing it with a literal compares two pointers. */
export const intern = (text: string): string => Object.keys({ [text]: true })[0] ?? text;

function readGrammar(language: Language, view: DataView): Grammar {
  const base = addressOf(language);
  const word = (offset: number): number => view.getUint32(base + offset, true);
  const width = view.getUint16(base + GRAMMAR.aliasWidth, true);
  const productions = Array.from({ length: word(GRAMMAR.productions) }, (_, id): Production => {
    const aliases = Array.from({ length: id === 0 ? 0 : width }, (_, position) =>
      view.getUint16(word(GRAMMAR.aliases) + (id * width + position) * 2, true),
    );
    const fields: Production['fields'] = [];
    const slice = word(GRAMMAR.fieldSlices) + id * 4;
    for (let index = 0; index < view.getUint16(slice + 2, true); index++) {
      const entry = word(GRAMMAR.fields) + (view.getUint16(slice, true) + index) * 4;
      const inherited = view.getUint8(entry + 3) !== 0;
      const name = language.fields[view.getUint16(entry, true)];
      if (name && !inherited) fields[view.getUint8(entry + 2)] ??= intern(name);
    }
    return { aliases, fields };
  });
  const types = Array.from(language.types, (type) => intern(type ?? 'ERROR'));
  const named = types.map((_, symbol) => view.getUint8(word(GRAMMAR.metadata) + symbol * 3 + 1) !== 0);
  return { types, named, productions };
}

class TreeCopier {
  readonly errorOffsets: number[] = [];
  /**
   * The first `#waitingCount` are the nodes whose parents are not finished. Children are cut from here, because an
   * array that was pushed to keeps room for sixteen more, which would be a third of the tree.
   */
  readonly waiting: SyntaxNode[] = [];
  #waitingCount = 0;
  /** In bytes of UTF-16. Leaves are met in order, so this is where the previous one ended. */
  #position = 0;
  readonly #view: DataView;
  readonly #grammar: Grammar;
  readonly #source: SourceText;

  constructor(view: DataView, grammar: Grammar, source: SourceText) {
    this.#view = view;
    this.#grammar = grammar;
    this.#source = source;
  }

  /** Adds the subtree at `slot` to `waiting`, or its children if the grammar hides it. */
  copy(
    slot: number,
    alias: number,
    field: string | undefined,
    parent: SyntaxNode | null,
    depth: number,
  ): void {
    const view = this.#view;
    const address = view.getUint8(slot) & INLINE.flag ? 0 : view.getInt32(slot, true);
    const flags = this.#readFlags(slot);
    const symbol = address
      ? view.getUint16(address + HEAP.symbol, true)
      : view.getUint8(slot + INLINE.symbol);
    const start =
      this.#position +
      (address ? view.getInt32(address + HEAP.padding, true) : view.getUint8(slot + INLINE.padding));
    const end =
      start + (address ? view.getInt32(address + HEAP.size, true) : view.getUint8(slot + INLINE.size));
    const hasChildren = address !== 0 && view.getInt32(address + HEAP.childCount, true) > 0;
    if (symbol === ERROR_SYMBOL || flags & FLAG.missing) this.errorOffsets.push(start >> 1);

    if (alias || flags & FLAG.visible) {
      const type = this.#grammar.types[alias || symbol] ?? 'ERROR';
      const named = alias ? this.#grammar.named[alias] === true : (flags & FLAG.named) !== 0;
      const node = new SyntaxNode(type, field, named, start >> 1, end >> 1, parent, this.#source);
      const place = this.#waitingCount;
      if (hasChildren) {
        this.#copyChildren(address, undefined, node, depth + 1);
        node.children = this.waiting.slice(place, this.#waitingCount);
      }
      this.waiting[place] = node;
      this.#waitingCount = place + 1;
    } else if (hasChildren) {
      this.#copyChildren(address, field, parent, depth);
    }
    this.#position = end;
  }

  /** As the bits of `FLAG`, wherever the subtree keeps them. */
  #readFlags(slot: number): number {
    const bits = this.#view.getUint8(slot);
    if (!(bits & INLINE.flag))
      return this.#view.getUint16(this.#view.getInt32(slot, true) + HEAP.flags, true);
    const shared = (bits & (INLINE.visible | INLINE.named | INLINE.extra)) >> 1;
    return bits & INLINE.missing ? shared | FLAG.missing : shared;
  }

  #copyChildren(
    address: number,
    inheritedField: string | undefined,
    parent: SyntaxNode | null,
    depth: number,
  ): void {
    if (depth > MAX_TREE_DEPTH) {
      throw new LatheError(`nested more than ${MAX_TREE_DEPTH} levels deep`, { code: 'limit' });
    }
    const count = this.#view.getInt32(address + HEAP.childCount, true);
    const production = this.#grammar.productions[this.#view.getUint16(address + HEAP.production, true)];
    let position = 0;
    for (let slot = address - count * SUBTREE_BYTES; slot < address; slot += SUBTREE_BYTES) {
      if (this.#readFlags(slot) & FLAG.extra) {
        this.copy(slot, 0, undefined, parent, depth);
      } else {
        const field = production?.fields[position] ?? inheritedField;
        this.copy(slot, production?.aliases[position] ?? 0, field, parent, depth);
        position++;
      }
    }
  }
}

export function copyTree(tree: Tree, memory: WebAssembly.Memory, source: SourceText): SyntaxTree {
  const view = new DataView(memory.buffer);
  const grammar = grammars.get(tree.language) ?? readGrammar(tree.language, view);
  grammars.set(tree.language, grammar);
  const copier = new TreeCopier(view, grammar, source);
  // The root subtree is the first member of a tree.
  copier.copy(addressOf(tree), 0, undefined, null, 0);
  const [rootNode] = copier.waiting;
  if (!rootNode) throw new Error('tree-sitter returned a tree with no root.');
  return { rootNode, source, errorOffsets: copier.errorOffsets };
}
