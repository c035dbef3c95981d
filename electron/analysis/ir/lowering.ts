import { findReferenceAt, type Facts } from '../languages/facts.ts';
import type { LanguageFamily } from '../languages/language.ts';
import type { SyntaxNode, SyntaxTree } from '../languages/syntax.ts';
import { at, evaluate, unknownAt } from './build.ts';
import {
  FREE,
  type ClassIr,
  type Expression,
  type FunctionIr,
  type ModuleIr,
  type Name,
  type Pattern,
  type Statement,
  type Type,
} from './nodes.ts';

/** How to lower each type of syntax node. */
export type Rules<Result> = Record<string, (node: SyntaxNode, lower: Lowering) => Result>;

/** All that a language supplies. A node with no rule becomes an `unknown`, so nothing is lost silently. */
export interface Dialect {
  expressions: Rules<Expression>;
  /** A node with no rule here is tried as an expression, and likewise for patterns. */
  statements: Rules<Statement | Statement[]>;
  patterns: Rules<Pattern>;
  types: Rules<Type>;
  /** Whether a statement takes effect before the others of its block. */
  isHoisted?(node: SyntaxNode): boolean;
}

interface JumpTarget {
  label: number;
  kind: 'loop' | 'switch' | 'block' | 'sequence';
  name?: string;
}

type FunctionHeader = Pick<FunctionIr, 'role'> & Partial<FunctionIr>;
type Optional = SyntaxNode | null | undefined;

const TARGET_KINDS = new Set(['name', 'member', 'index', 'slice', 'unary', 'unknown']);
const isTarget = (expression: Expression): expression is Expression & Pattern =>
  TARGET_KINDS.has(expression.kind);

/** The state of lowering one file: where we are, and the way back into the language's rules. */
export class Lowering {
  readonly facts: Facts;
  readonly module: ModuleIr;
  /** The function whose code is being lowered. */
  function: FunctionIr;
  /** The innermost class around that code. */
  class: ClassIr | undefined;
  /** Declarations to put before the first statement of the current function. */
  hoisted: Statement[] = [];

  readonly #dialect: Dialect;
  #owner: ClassIr | undefined;
  #prefix = '';
  #jumps: JumpTarget[] = [];
  #labels = 0;
  #root: SyntaxNode;
  /** The offsets of the syntax errors that no statement has answered for yet. */
  #errors: number[];

  constructor(dialect: Dialect, tree: SyntaxTree, facts: Facts, path: string, language: LanguageFamily) {
    const root = tree.rootNode;
    this.#errors = tree.errorOffsets;
    this.#dialect = dialect;
    this.#root = root;
    this.facts = facts;
    this.function = createFunction(root, `${path}:<module>`, '<module>', 'module');
    this.module = {
      path,
      language,
      main: this.function,
      functions: [this.function],
      classes: [],
      aliases: [],
    };
    const body = this.block(root);
    this.function.body = [...this.hoisted, ...body];
  }

  /** The root is the only place that a missing node can be blamed on. */
  expression(node: Optional): Expression {
    if (!node) return unknownAt(this.#root, 'syntax error');
    const rule = this.#dialect.expressions[node.type];
    if (rule) return rule(node, this);
    const construct = node.type === 'ERROR' ? 'syntax error' : node.type.replaceAll('_', ' ');
    return unknownAt(
      node,
      construct,
      node.namedChildren.map((child) => this.#operand(child)),
    );
  }

  /** What is inside a construct that is not modelled may be a statement as well. */
  #operand(node: SyntaxNode): Expression {
    return this.#dialect.statements[node.type] && !this.#dialect.expressions[node.type]
      ? { kind: 'sequence', ...at(node), body: this.statements(node) }
      : this.expression(node);
  }

  field(node: SyntaxNode, field: string): Expression {
    const child = node.childForFieldName(field);
    return child ? this.expression(child) : unknownAt(node, 'syntax error');
  }

  optional(node: Optional): Expression | undefined {
    return node ? this.expression(node) : undefined;
  }

  expressions(node: Optional): Expression[] {
    return node ? node.namedChildren.map((child) => this.expression(child)) : [];
  }

  statements(node: Optional): Statement[] {
    if (!node) return [];
    const rule = this.#dialect.statements[node.type];
    if (!rule) return node.isNamed ? [evaluate(this.expression(node))] : [];
    const lowered = rule(node, this);
    return Array.isArray(lowered) ? lowered : [lowered];
  }

  /** The statements that are the children of a node, or those given. */
  block(node: Optional | SyntaxNode[]): Statement[] {
    const first: Statement[] = [];
    const rest: Statement[] = [];
    for (const child of Array.isArray(node) ? node : (node?.namedChildren ?? [])) {
      const list = this.#dialect.isHoisted?.(child) ? first : rest;
      const statements = this.statements(child);
      if (this.#takeErrors(child) && child.type !== 'ERROR')
        list.push(evaluate(unknownAt(child, 'syntax error')));
      for (const statement of statements) list.push(statement);
    }
    return first.length > 0 ? first.concat(rest) : rest;
  }

  /** A rule reads only the children that it knows, and would pass over text that the parser skipped among them. */
  #takeErrors({ startIndex, endIndex }: SyntaxNode): boolean {
    const { length } = this.#errors;
    if (length > 0) this.#errors = this.#errors.filter((offset) => offset < startIndex || offset > endIndex);
    return this.#errors.length < length;
  }

  pattern(node: Optional): Pattern {
    const rule = node && this.#dialect.patterns[node.type];
    if (rule) return rule(node, this);
    const target = this.expression(node);
    return isTarget(target) ? target : unknownAt(node ?? this.#root, 'assignment target', [target]);
  }

  patterns(node: SyntaxNode): Pattern[] {
    return node.namedChildren.map((child) => this.pattern(child));
  }

  type(node: Optional): Type {
    const rule = node && this.#dialect.types[node.type];
    return rule ? rule(node, this) : { kind: 'other', text: node?.text ?? '' };
  }

  types(node: Optional): Type[] {
    return node ? node.namedChildren.map((child) => this.type(child)) : [];
  }

  optionalType(node: Optional): Type | undefined {
    return node ? this.type(node) : undefined;
  }

  name(node: SyntaxNode): Name {
    const { line, startIndex: start, endIndex: end, text: name } = node;
    const binding = this.facts.references[findReferenceAt(this.facts, start)]?.binding ?? FREE;
    return { kind: 'name', line, start, end, name, binding };
  }

  /** Starts a function and makes it the current one while `fill` lowers its parameters and body. */
  defineFunction(node: SyntaxNode, header: FunctionHeader, fill: (created: FunctionIr) => void): FunctionIr {
    const name = header.name ?? `<anonymous:${node.line}>`;
    const created = createFunction(node, `${this.module.path}:${this.#prefix}${name}`, name, header.role);
    Object.assign(created, header, { name, parent: this.function, owner: this.#owner });
    this.module.functions.push(created);

    const saved = [this.function, this.#owner, this.#prefix, this.#jumps, this.hoisted] as const;
    [this.function, this.#owner, this.#jumps, this.hoisted] = [created, undefined, [], []];
    this.#prefix += `${name}.`;
    fill(created);
    if (this.hoisted.length > 0) created.body = [...this.hoisted, ...created.body];
    [this.function, this.#owner, this.#prefix, this.#jumps, this.hoisted] = saved;
    return created;
  }

  /** Starts a class and makes it the current one while `fill` lowers its members. */
  defineClass(node: SyntaxNode, header: Partial<ClassIr>, fill: (created: ClassIr) => void): Expression {
    const name = header.name ?? `<anonymous:${node.line}>`;
    const created: ClassIr = {
      ...at(node),
      id: `${this.module.path}:${this.#prefix}${name}`,
      form: 'class',
      bases: [],
      interfaces: [],
      keywords: [],
      decorators: [],
      fields: [],
      methods: [],
      body: [],
      initializer: [],
      outer: this.class,
      ...header,
      name,
    };
    this.module.classes.push(created);

    const saved = [this.class, this.#owner, this.#prefix] as const;
    this.class = this.#owner = created;
    this.#prefix += `${name}.`;
    fill(created);
    [this.class, this.#owner, this.#prefix] = saved;
    return { kind: 'class', ...at(node), class: created };
  }

  /** Whether the code being lowered stands directly in a class, outside its methods. */
  get isInClassBody(): boolean {
    return this.#owner !== undefined;
  }

  /** Adds a namespace's name to the ids of what `lower` defines. */
  inNamespace<Result>(name: string, lower: () => Result): Result {
    const saved = this.#prefix;
    this.#prefix += `${name}.`;
    const result = lower();
    this.#prefix = saved;
    return result;
  }

  newLabel(): number {
    return ++this.#labels;
  }

  /** Lowers something that jumps can leave. `name` is its label in the source. */
  withTarget<Result>(
    kind: JumpTarget['kind'],
    name: string | undefined,
    lower: (label: number) => Result,
  ): Result {
    const label = this.newLabel();
    this.#jumps.push({ label, kind, name });
    const result = lower(label);
    this.#jumps.pop();
    return result;
  }

  /** The label of the innermost target of one of these kinds, with that name if one is given. */
  findTarget(kinds: JumpTarget['kind'][], name?: string): number | undefined {
    return this.#jumps.findLast((jump) => kinds.includes(jump.kind) && (!name || jump.name === name))?.label;
  }

  jump(node: SyntaxNode, kind: 'break' | 'continue', name?: string): Statement {
    const leavable: JumpTarget['kind'][] = name ? ['loop', 'switch', 'block'] : ['loop', 'switch'];
    const target = this.findTarget(kind === 'break' ? leavable : ['loop'], name);
    return target === undefined ? evaluate(unknownAt(node, `stray ${kind}`)) : { kind, ...at(node), target };
  }
}

function createFunction(node: SyntaxNode, id: string, name: string, role: FunctionIr['role']): FunctionIr {
  return {
    id,
    name,
    role,
    line: node.line,
    endLine: node.endLine,
    start: node.startIndex,
    end: node.endIndex,
    parameters: [],
    body: [],
    decorators: [],
    isAsync: false,
    isGenerator: false,
    isStatic: false,
    isAbstract: false,
  };
}
