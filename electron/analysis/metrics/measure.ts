/** The size and complexity of a file and its functions, from one walk of its tree. */
import type { FunctionMetrics } from '../../../shared/health.ts';
import type { Language, NodeRole, ShapeRules } from '../languages/language.ts';
import type { SyntaxNode, SyntaxTree } from '../languages/syntax.ts';
import { BLOCK_END, fingerprint, hashToken, isToken } from './fingerprint.ts';

export interface MeasuredFunction extends FunctionMetrics {
  start: number;
  end: number;
  /** Has a name, and is neither a method nor inside another function. */
  isTopLevel: boolean;
  /** The same for bodies that differ only in layout, comments and the names of variables. Absent for a short one. */
  fingerprint?: string;
}

export interface FileMetrics {
  lines: number;
  /** Those with more than a comment on them. */
  codeLines: number;
  functions: MeasuredFunction[];
  classes: { name: string; line: number }[];
  /** Of the code outside any function. */
  topLevelDecisions: number;
  errorLine?: number;
  isEntryPoint: boolean;
  /** A comment at its top says so. */
  isGenerated: boolean;
}

/** Shorter functions are often alike by coincidence. */
const WORTH_COMPARING = { lines: 6, tokens: 40 };

const HEADER_CHARACTERS = 1000;
const GENERATED =
  /^\W*(?:\/\/|#|\*).*(?:@generated\b|\bgenerated\b.*\bdo not (?:edit|modify)\b|\bdo not (?:edit|modify)\b.*\bgenerated\b|\b(?:auto-?|automatically )generated (?:by|from|file|code)\b)/im;

interface Tally {
  decisions: number;
  cognitive: number;
  locals: Set<string>;
}

const newTally = (): Tally => ({ decisions: 0, cognitive: 0, locals: new Set() });

class Measurer {
  readonly functions: MeasuredFunction[] = [];
  readonly classes: FileMetrics['classes'] = [];
  tally = newTally();
  codeLines = 0;
  readonly #shape: ShapeRules;
  readonly #roles: Map<string, NodeRole>;
  readonly #locals: Map<string, ShapeRules['locals'][string]>;
  readonly #tokens: number[] = [];
  #prefix = '';
  #functionDepth = 0;
  #lastToken: SyntaxNode | undefined;
  /** Where the first line that has not been counted starts. */
  #countedTo = 0;

  constructor(shape: ShapeRules) {
    this.#shape = shape;
    this.#roles = new Map(Object.entries(shape.roles));
    this.#locals = new Map(Object.entries(shape.locals));
  }

  visit(node: SyntaxNode, nesting: number): void {
    if (node.isNamed && node.isComment) return;
    if (isToken(node)) return this.#readToken(node);
    const role = this.#roles.get(node.type);
    for (const name of this.#locals.get(node.type)?.(node) ?? []) this.tally.locals.add(name.text);
    if (role === 'function') return this.#readFunction(node);
    if (role === 'class' || role === 'container') return this.#readContainer(node, role, nesting);
    const inner = role ? this.#count(node, role, nesting) : nesting;
    for (const child of node.children) this.visit(child, inner);
    if (role === 'block') this.#tokens.push(BLOCK_END);
  }

  #readToken(node: SyntaxNode): void {
    this.#tokens.push(hashToken(node.source.text, node.startIndex, node.endIndex));
    this.#lastToken = node;
    if (node.endIndex <= this.#countedTo) return;
    const { source, endLine } = node;
    this.codeLines += endLine - source.lineAt(Math.max(node.startIndex, this.#countedTo)) + 1;
    this.#countedTo = source.offsetAt(endLine + 1);
  }

  #roleOf(node: SyntaxNode | null): NodeRole | undefined {
    return node ? this.#roles.get(node.type) : undefined;
  }

  #logicalOperator(node: SyntaxNode | null): string | undefined {
    const operator = this.#roleOf(node) === 'binary' ? node?.childForFieldName('operator')?.type : undefined;
    return operator && this.#shape.logicalOperators.includes(operator) ? operator : undefined;
  }

  #add(decisions: number, cognitive: number): void {
    this.tally.decisions += decisions;
    this.tally.cognitive += cognitive;
  }

  #countIf(node: SyntaxNode, nesting: number): number {
    const outer = this.#roleOf(node.parent);
    const continuesChain = outer === 'else' || (outer === 'if' && node.field === 'alternative');
    // Some grammars have a node for `else`, which is counted where it is met. Others have only the keyword.
    const hasBareElse = node.childOfType('else') !== null;
    this.#add(1, (continuesChain ? 0 : 1 + nesting) + (hasBareElse ? 1 : 0));
    return continuesChain ? nesting : nesting + 1;
  }

  /** Returns the nesting of what is inside the node. */
  #count(node: SyntaxNode, role: NodeRole, nesting: number): number {
    switch (role) {
      case 'if':
        return this.#countIf(node, nesting);
      case 'branch':
      case 'switch':
        this.#add(role === 'branch' ? 1 : 0, 1 + nesting);
        return nesting + 1;
      case 'lambda':
        return nesting + 1;
      case 'else-if':
        this.#add(1, 1);
        break;
      case 'else':
        this.#add(0, 1);
        break;
      case 'case':
        this.#add(this.#shape.isDefaultCase(node) ? 0 : 1, 0);
        break;
      case 'guarded':
        if (node.childForFieldName('condition') ?? node.childForFieldName('alternative')) this.#add(1, 1);
        break;
      case 'clause':
        this.#add(1, 0);
        break;
      case 'binary': {
        // A run of one operator is read as a single thought.
        const operator = this.#logicalOperator(node);
        if (operator) this.#add(1, operator === this.#logicalOperator(node.parent) ? 0 : 1);
        break;
      }
      default:
    }
    return nesting;
  }

  #readContainer(node: SyntaxNode, role: NodeRole, nesting: number): void {
    const [prefix, { locals }] = [this.#prefix, this.tally];
    const name = this.#shape.nameOf(node);
    if (name && role === 'class') this.classes.push({ name: prefix + name, line: node.line });
    if (name) this.#prefix += `${name}.`;
    this.tally.locals = new Set();
    for (const child of node.children) this.visit(child, nesting);
    this.tally.locals = locals;
    this.#prefix = prefix;
  }

  #readFunction(node: SyntaxNode): void {
    const body = node.childForFieldName('body');
    if (!body) return node.children.forEach((child) => this.visit(child, 0));
    const [prefix, outer] = [this.#prefix, this.tally];
    const ownName = this.#shape.nameOf(node);
    const documentation = this.#shape.findDocumentation?.(node);
    this.#prefix += `${ownName}.`;
    this.tally = newTally();
    this.#functionDepth++;
    let firstToken = 0;
    for (const child of node.children) {
      if (child === body) firstToken = this.#tokens.length;
      this.visit(child, 0);
    }
    this.#functionDepth--;
    documentation?.walk((part) => {
      if (isToken(part)) firstToken++;
      return !isToken(part);
    });
    this.#record(node, prefix, ownName, firstToken);
    this.#prefix = prefix;
    this.tally = outer;
  }

  #record(node: SyntaxNode, prefix: string, ownName: string, firstToken: number): void {
    const { decisions, cognitive, locals } = this.tally;
    const parameters = this.#shape.parametersOf(node).map(({ name }) => name);
    // Annotations above it and comments after its last statement are not part of its length.
    const { line } = node.childForFieldName('name') ?? node;
    const { endLine } = this.#lastToken ?? node;
    const lines = endLine - line + 1;
    const isComparable =
      lines >= WORTH_COMPARING.lines && this.#tokens.length - firstToken >= WORTH_COMPARING.tokens;
    const variables = [ownName.slice(ownName.lastIndexOf('.') + 1), ...parameters, ...locals];
    this.functions.push({
      name: prefix + ownName,
      line,
      end_line: endLine,
      lines,
      complexity: 1 + decisions,
      cognitive,
      parameters: parameters.length,
      locals: [...locals].filter((name) => !parameters.includes(name)).length,
      start: node.startIndex,
      end: node.endIndex,
      isTopLevel: this.#functionDepth === 0 && !ownName.startsWith('<') && !this.#shape.isMethod(node),
      fingerprint: isComparable ? fingerprint(this.#tokens, firstToken, variables) : undefined,
    });
  }
}

export function measureFile(
  { shape }: Language,
  { rootNode, source, errorOffsets }: SyntaxTree,
): FileMetrics {
  const measurer = new Measurer(shape);
  for (const child of rootNode.children) measurer.visit(child, 0);
  const [firstError] = errorOffsets;
  return {
    lines: source.lineCount,
    codeLines: measurer.codeLines,
    functions: measurer.functions.sort((a, b) => a.start - b.start),
    classes: measurer.classes,
    topLevelDecisions: measurer.tally.decisions,
    errorLine: firstError === undefined ? undefined : source.lineAt(firstError),
    isEntryPoint: shape.isEntryPoint(rootNode),
    isGenerated: GENERATED.test(source.text.slice(0, HEADER_CHARACTERS)),
  };
}

/** Leaves out those of any function inside the node. */
export function countDecisions({ shape }: Language, node: SyntaxNode): number {
  const measurer = new Measurer(shape);
  measurer.visit(node, 0);
  return measurer.tally.decisions;
}

/** Without the fields that only the analysis needs. */
export function toPublic(measured: MeasuredFunction): FunctionMetrics {
  const { name, line, end_line, lines, complexity, cognitive, parameters, locals } = measured;
  return { name, line, end_line, lines, complexity, cognitive, parameters, locals };
}

export function sumComplexity({ functions }: FileMetrics): number {
  return functions.reduce((sum, { complexity }) => sum + complexity, 0);
}

/** As if the whole file were one function. */
export function complexityOfFile(metrics: FileMetrics): number {
  return 1 + metrics.topLevelDecisions + sumComplexity(metrics) - metrics.functions.length;
}
