/**
 * A shape is a syntax tree with everything taken out that formatting can change. Two pieces of code with equal
 * shapes differ at most in their names.
 */
import { NONE, type Facts } from './facts.ts';
import { toTable } from './rule-table.ts';
import type { SyntaxNode, SyntaxTree } from './syntax.ts';

export interface Shape {
  /** A `path` is a name or a dotted chain of names; a `list` holds statements or members. */
  role: 'token' | 'name' | 'module' | 'path' | 'inner' | 'list';
  /** The canonical spelling of a leaf, and the type of any other. */
  text: string;
  children: Shape[];
  node: SyntaxNode;
  start: number;
  end: number;
  /** Of a `name`, in `Facts.references`; of a `module`, in `Facts.imports`. */
  index: number;
  /** Blind to names, and not. Hashes only suggest what to compare: no verdict rests on one. */
  hash: number;
  exactHash: number;
  size: number;
  holdsList: boolean;
}

/** Null leaves the node out; undefined asks for the usual treatment. */
export type Rewrite = (node: SyntaxNode, builder: ShapeBuilder) => Shape | null | undefined;

export interface FormRules {
  rewrites: Record<string, Rewrite>;
  /** Nodes that hold statements or members. */
  lists: ReadonlySet<string>;
  /** Siblings that belong to the statement after them, such as attributes. */
  prefixes?: ReadonlySet<string>;
  /** Nodes that join names with `.` or `::`. */
  chains: ReadonlySet<string>;
  /** True for punctuation that means nothing where it stands. */
  isOptional(this: void, token: SyntaxNode, parent: SyntaxNode): boolean;
  /** What a comment governs, if tools obey it. */
  readDirective(this: void, comment: SyntaxNode): 'file' | 'statement' | 'place' | undefined;
  /** The offset of something that the grammar accepts and the language does not. */
  findHiddenError?(this: void, tree: SyntaxTree): number | undefined;
}

export interface FileShape {
  root: Shape;
  /** The directives that govern the whole file. */
  header: string[];
  comments: SyntaxNode[];
  /** Documentation strings, whose white space the shape leaves out. */
  docstrings: Set<Shape>;
}

const NO_SHAPES: Shape[] = [];
/** These end a line, or reorder it on screen, for some readers of the file and not for others. */
const DECEPTIVE = /[\r\u2028\u2029\u202A-\u202E\u2066-\u2069]/;

/** Hashes have 31 bits, as Electron keeps any larger number in an object of its own. */
const mix = (hash: number, value: number): number => Math.imul(hash ^ value ^ (hash >>> 15), 0x2c1b3c6d) >> 1;

function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >> 1;
}

const typeHashes = new Map<string, number>();

function seal(shape: Shape): void {
  if (shape.children.length === 0) {
    shape.exactHash = hashText(shape.text);
    shape.hash = shape.role === 'name' || shape.role === 'module' ? 1 : shape.exactHash;
    return;
  }
  let hash = typeHashes.get(shape.text) ?? 0;
  if (hash === 0) typeHashes.set(shape.text, (hash = hashText(shape.text)));
  let exactHash = hash;
  for (const child of shape.children) {
    seal(child);
    hash = mix(hash, child.hash);
    exactHash = mix(exactHash, child.exactHash);
    shape.size += child.size;
    shape.holdsList ||= child.holdsList;
  }
  shape.hash = shape.role === 'path' ? 2 : hash;
  shape.exactHash = exactHash;
}

export function visitLeaves(shape: Shape, visit: (leaf: Shape) => void): void {
  if (shape.children.length === 0) visit(shape);
  else for (const child of shape.children) visitLeaves(child, visit);
}

export class ShapeBuilder {
  readonly docstrings = new Set<Shape>();
  readonly text: string;
  readonly #facts: Facts;
  readonly #rules: FormRules;
  readonly #rewrites: ReadonlyMap<string, Rewrite>;
  /** By offset: one more than the index of the first reference there, or zero. */
  readonly #referenceAt: Int32Array;
  readonly #importAt = new Map<number, number>();
  /**
   * The first `#waitingCount` are the shapes whose parents are not finished. Children are cut from here, because an
   * array that was pushed to keeps room for sixteen more.
   */
  readonly #waiting: Shape[] = [];
  #waitingCount = 0;

  constructor(text: string, facts: Facts, rules: FormRules) {
    this.text = text;
    this.#facts = facts;
    this.#rules = rules;
    this.#rewrites = toTable(rules.rewrites);
    this.#referenceAt = new Int32Array(text.length + 1);
    for (let index = facts.references.length - 1; index >= 0; index--) {
      this.#referenceAt[facts.references[index]?.offset ?? text.length] = index + 1;
    }
    facts.imports.forEach(({ moduleStart }, index) => this.#importAt.set(moduleStart, index));
  }

  make(role: Shape['role'], text: string, node: SyntaxNode, children = NO_SHAPES): Shape {
    const { startIndex: start, endIndex: end } = node;
    const holdsList = role === 'list';
    return { role, text, children, node, start, end, index: NONE, hash: 0, exactHash: 0, size: 1, holdsList };
  }

  token(text: string, node: SyntaxNode): Shape {
    return this.make('token', text, node);
  }

  inner(type: string, node: SyntaxNode, children: (Shape | null)[]): Shape {
    const kept = children.filter((child) => child !== null).slice();
    return this.make('inner', type, node, kept);
  }

  /** The name that starts at `offset`. Where one token is two names, `nth` chooses. */
  name(node: SyntaxNode, offset = node.startIndex, nth = 0): Shape | undefined {
    const first = this.#referenceAt[offset];
    if (!first) return undefined;
    const index = first - 1 + nth;
    const reference = this.#facts.references[index];
    if (reference?.offset !== offset) return undefined;
    const name = this.make('name', reference.name, node);
    name.start = offset;
    name.end = offset + reference.name.length;
    name.index = index;
    const path = this.make('path', 'path', node, [name]);
    path.start = offset;
    path.end = name.end;
    return path;
  }

  /** The spelling of an imported module, if `node` is the string that holds one. */
  module(node: SyntaxNode): Shape | undefined {
    const index = this.#importAt.get(node.startIndex + 1);
    const spelling = this.#facts.imports[index ?? NONE]?.module;
    if (index === undefined || spelling !== node.text.slice(1, -1)) return undefined;
    return { ...this.make('module', spelling, node), index };
  }

  /** Literal text from `start` up to `end`, split at any names that the language reads inside it. */
  literal(node: SyntaxNode, start: number, end: number, decode: (raw: string) => string): Shape[] {
    const pieces: Shape[] = [];
    let from = start;
    for (let at = start; at < end; at++) {
      const name = this.name(node, at);
      if (!name) continue;
      pieces.push(this.token(`"${decode(this.text.slice(from, at))}`, node), name);
      from = name.end;
    }
    return [...pieces, this.token(`"${decode(this.text.slice(from, end))}`, node)];
  }

  /** The shape of `inside`, standing for `node` and the brackets that it adds. */
  unwrap(node: SyntaxNode, inside: SyntaxNode): Shape | null {
    const shape = this.build(inside);
    if (!shape || shape.children.length === 0) return shape;
    const directives = node.children.flatMap((child) => (child.isComment && this.build(child)) || []);
    if (directives.length > 0) return this.inner('annotated', node, [...directives, shape]);
    shape.start = node.startIndex;
    shape.end = node.endIndex;
    return shape;
  }

  /** The shapes of a node's children, less those that `skip` accepts. No text between them is lost. */
  children(node: SyntaxNode, skip?: (child: SyntaxNode) => boolean): Shape[] {
    const first = this.#waitingCount;
    let position = node.startIndex;
    for (const child of node.children) {
      this.#keepGap(node, position, child.startIndex);
      position = child.endIndex;
      if (skip?.(child) || (!child.isNamed && this.#rules.isOptional(child, node))) continue;
      const shape = this.build(child);
      if (shape) this.#waiting[this.#waitingCount++] = shape;
    }
    this.#keepGap(node, position, node.endIndex);
    const shapes = this.#waiting.slice(first, this.#waitingCount);
    this.#waitingCount = first;
    return shapes;
  }

  build(node: SyntaxNode): Shape | null {
    if (!node.isNamed && node.children.length === 0) return this.#leaf(node);
    if (node.isComment) {
      const stays = DECEPTIVE.test(node.text) || this.#rules.readDirective(node) === 'place';
      return stays ? this.token(node.text.trimEnd(), node) : null;
    }
    const rewritten = this.#rewrites.get(node.type)?.(node, this);
    if (rewritten !== undefined) return rewritten;
    if (this.#rules.lists.has(node.type)) return this.list(node);
    if (node.children.length === 0) return this.#leaf(node);
    const children = this.children(node);
    return (
      (this.#rules.chains.has(node.type) && this.chain(node, children)) ||
      this.make('inner', node.type, node, children)
    );
  }

  /** One path, if `parts` are paths with a separator between each two. */
  chain(node: SyntaxNode, parts: Shape[]): Shape | undefined {
    const isChain = parts.every(({ role, text }, at) =>
      at % 2 === 0 ? role === 'path' : text === '.' || text === '::',
    );
    if (!isChain || parts.length % 2 === 0) return undefined;
    const names = NO_SHAPES.concat(...parts.map((part) => part.children));
    return this.make('path', 'path', node, names);
  }

  list(node: SyntaxNode, skip?: (child: SyntaxNode) => boolean): Shape {
    const statements: Shape[] = [];
    let prefixes: Shape[] = [];
    const isBrace = (child: SyntaxNode): boolean => child.type === '{' || child.type === '}';
    for (const shape of this.children(node, (child) => isBrace(child) || Boolean(skip?.(child)))) {
      if (this.#rules.prefixes?.has(shape.node.type)) prefixes.push(shape);
      else if (prefixes[0]) {
        statements.push({
          ...this.inner('prefixed', shape.node, [...prefixes, shape]),
          start: prefixes[0].start,
        });
        prefixes = [];
      } else statements.push(shape);
    }
    return this.make('list', node.type, node, statements.concat(prefixes));
  }

  #leaf(node: SyntaxNode): Shape {
    const name = this.name(node);
    if (name?.end !== node.endIndex) return this.token(this.#spell(node), node);
    const twin = this.name(node, node.startIndex, 1);
    return twin ? this.inner('shorthand', node, [name, twin]) : name;
  }

  /** A keyword or a mark is spelt as its type is, which saves keeping a string. */
  #spell({ type, isNamed, startIndex, endIndex }: SyntaxNode): string {
    const text = this.text.slice(startIndex, endIndex);
    return !isNamed && text === type ? type : text;
  }

  #keepGap(node: SyntaxNode, start: number, end: number): void {
    for (let at = start; at < end; at++) {
      const code = this.text.charCodeAt(at);
      if (code === 32 || code === 10 || code === 9 || code === 12) continue;
      const hidden = this.text
        .slice(start, end)
        .replaceAll('\\\n', '')
        .replace(/^[ \t\n]+|[ \t\n]+$/g, '');
      if (hidden && hidden !== ';')
        this.#waiting[this.#waitingCount++] = { ...this.token(hidden, node), start, end };
      return;
    }
  }
}

/** A comment after code governs that code's statement, and one on a line of its own the next statement. */
function findGoverned(shape: Shape, offset: number, trails: boolean, statement: Shape): Shape {
  const { children } = shape;
  const child = trails
    ? children.findLast(({ start }) => start < offset)
    : children.find(({ end }) => end > offset);
  if (!child) return statement;
  const found = shape.role === 'list' && child.role === 'inner' ? child : statement;
  return child.start > offset ? found : findGoverned(child, offset, trails, found);
}

/** A node is entered only if its text has something that could open a comment. */
function listComments(root: SyntaxNode): SyntaxNode[] {
  const comments: SyntaxNode[] = [];
  const opener = /[#/]|<!--|-->/g;
  let next = -1;
  root.walk((node) => {
    if (next < node.startIndex) {
      opener.lastIndex = node.startIndex;
      next = opener.exec(root.source.text)?.index ?? Infinity;
    }
    return next < node.endIndex && !(node.isNamed && node.isComment && comments.push(node));
  });
  return comments;
}

export function buildShape(tree: SyntaxTree, facts: Facts, rules: FormRules): FileShape {
  const { source, rootNode } = tree;
  const builder = new ShapeBuilder(source.text, facts, rules);
  const root = builder.list(rootNode);
  const comments = listComments(rootNode);
  const header: string[] = [];
  const attachments: [Shape, Shape][] = [];
  for (const comment of comments) {
    const reach = rules.readDirective(comment);
    const text = comment.text.trimEnd().replace(/\n\s+/g, '\n');
    if (reach === 'file') header.push(text);
    if (reach !== 'statement') continue;
    const trails = source.text.slice(source.offsetAt(comment.line), comment.startIndex).trim() !== '';
    // Where semicolons are left out, one can open the next line and still end the statement above.
    const next =
      comment.endIndex +
      (/^\s*;/.exec(source.text.slice(comment.endIndex, comment.endIndex + 200))?.[0].length ?? 0);
    const governed = findGoverned(root, trails ? comment.startIndex : next, trails, root);
    // Formatters put a space after `#`, and no tool minds.
    const token = builder.token(text.replace(/^#\s*/, '#'), comment);
    if (governed === root) header.push(token.text);
    else attachments.push([governed, token]);
  }
  for (const [governed, token] of attachments) governed.children = [...governed.children, token];
  seal(root);
  return { root, header, comments, docstrings: builder.docstrings };
}
