/** A text and where its lines start. Offsets everywhere in the analysis are UTF-16 units into such a text. */
export class SourceText {
  readonly text: string;
  #lineStarts: number[] | undefined;

  constructor(text: string) {
    this.text = text;
  }

  get lineStarts(): number[] {
    if (!this.#lineStarts) {
      this.#lineStarts = [0];
      for (let at = this.text.indexOf('\n'); at >= 0; at = this.text.indexOf('\n', at + 1)) {
        this.#lineStarts.push(at + 1);
      }
    }
    return this.#lineStarts;
  }

  /** A final line feed ends the last line and does not start another. */
  get lineCount(): number {
    return this.lineStarts.length - (this.text === '' || this.text.endsWith('\n') ? 1 : 0);
  }

  /** From 1. */
  lineAt(offset: number): number {
    const starts = this.lineStarts;
    let low = 0;
    let high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** From 1. */
  columnAt(offset: number): number {
    return offset - this.offsetAt(this.lineAt(offset)) + 1;
  }

  offsetAt(line: number, column = 1): number {
    return (this.lineStarts[line - 1] ?? this.text.length) + column - 1;
  }

  /** Lines `first` to `last` inclusive, without the last line end. */
  lines(first: number, last = first): string {
    return this.text.slice(this.offsetAt(first), this.offsetAt(last + 1)).replace(/\r?\n$/, '');
  }
}

const NO_CHILDREN: readonly SyntaxNode[] = [];

/**
 * A node of a syntax tree in plain JavaScript, with tree-sitter's names. Each call into WebAssembly costs more
 * than reading a hundred properties, so a tree is copied out once; nothing has to be deleted afterwards.
 */
export class SyntaxNode {
  // Without `declare`, each field would be set twice, first to undefined.
  declare readonly type: string;
  /** The role that the node has in its parent, such as `name` or `body`. */
  declare readonly field: string | undefined;
  declare readonly isNamed: boolean;
  declare readonly startIndex: number;
  declare readonly endIndex: number;
  declare readonly parent: SyntaxNode | null;
  declare readonly source: SourceText;
  declare children: readonly SyntaxNode[];

  constructor(
    type: string,
    field: string | undefined,
    isNamed: boolean,
    startIndex: number,
    endIndex: number,
    parent: SyntaxNode | null,
    source: SourceText,
  ) {
    this.type = type;
    this.field = field;
    this.isNamed = isNamed;
    this.startIndex = startIndex;
    this.endIndex = endIndex;
    this.parent = parent;
    this.source = source;
    this.children = NO_CHILDREN;
  }

  get text(): string {
    return this.source.text.slice(this.startIndex, this.endIndex);
  }

  get line(): number {
    return this.source.lineAt(this.startIndex);
  }

  get endLine(): number {
    return this.source.lineAt(Math.max(this.startIndex, this.endIndex - 1));
  }

  get isComment(): boolean {
    return this.type.endsWith('comment');
  }

  /** Comments are left out; `children` has them. */
  get namedChildren(): SyntaxNode[] {
    return this.children.filter((child) => child.isNamed && !child.isComment);
  }

  get firstNamedChild(): SyntaxNode | null {
    return this.children.find((child) => child.isNamed && !child.isComment) ?? null;
  }

  get lastNamedChild(): SyntaxNode | null {
    return this.children.findLast((child) => child.isNamed && !child.isComment) ?? null;
  }

  childForFieldName(field: string): SyntaxNode | null {
    for (const child of this.children) if (child.field === field) return child;
    return null;
  }

  childrenForFieldName(field: string): SyntaxNode[] {
    return this.children.filter((child) => child.field === field);
  }

  /** Finds keywords and punctuation too. */
  childOfType(type: string): SyntaxNode | null {
    for (const child of this.children) if (child.type === type) return child;
    return null;
  }

  /** The smallest node that covers `start` up to `end`. */
  descendantForIndex(start: number, end = start + 1): SyntaxNode {
    const inner = this.children.find((child) => child.startIndex <= start && end <= child.endIndex);
    return inner ? inner.descendantForIndex(start, end) : this;
  }

  /** Visits this node and all below it in source order. Return false to skip what is below a node. */
  walk(visit: (node: SyntaxNode) => boolean | void): void {
    if (visit(this) === false) return;
    const { children } = this;
    for (let at = 0; at < children.length; at++) children[at]?.walk(visit);
  }
}

export interface SyntaxTree {
  rootNode: SyntaxNode;
  source: SourceText;
  /** Where the parser skipped text (an `ERROR` node) or assumed a missing token. Empty for valid code. */
  errorOffsets: number[];
}
