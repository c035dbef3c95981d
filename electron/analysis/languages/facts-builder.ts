import {
  NONE,
  Space,
  UNKNOWN,
  type Binding,
  type Definition,
  type Facts,
  type Import,
  type Reference,
  type Scope,
  type Value,
} from './facts.ts';
import { toTable } from './rule-table.ts';
import { ScopeNames } from './scope-names.ts';
import type { SyntaxNode, SyntaxTree } from './syntax.ts';

/** Records what a node declares and refers to, and returns its value if it is an expression. */
export type Handler = (node: SyntaxNode, builder: FactsBuilder) => Value | void;
export type Handlers = Record<string, Handler>;

/** A name in the source: a node, or a part of one. */
export type Token = Pick<SyntaxNode, 'text' | 'startIndex'>;

export interface DeclareOptions extends Pick<Binding, 'visibleFrom' | 'memberOnly'> {
  scope?: number;
  space?: number;
  /** The declared type, as a value. It outranks whatever is assigned. */
  type?: Value;
  value?: Value;
  /** Makes a new binding even if the scope has one of this name. */
  shadows?: true;
  /** The language declares by assigning, so only the first occurrence is the declaration. */
  assigns?: true;
  receiver?: Value;
  shorthand?: Reference['shorthand'];
}

export type DefinitionDetails = Pick<Definition, 'name' | 'kind' | 'exported'> &
  Partial<Omit<Definition, 'start' | 'end'>> & { whole: SyntaxNode; start?: number };

const MAX_VALUES = 6;
const MAX_ERROR_LINES = 20;

export function sliceToken(token: Token, start: number, length: number): Token {
  return { text: token.text.slice(start, start + length), startIndex: token.startIndex + start };
}

/** Collects the facts of one file. Names are bound in `finish`, so a use may come before its declaration. */
export class FactsBuilder {
  readonly facts: Facts;
  scope = 0;
  /** The definition being read, and the prefix of the qualified names inside it. */
  container = { definition: NONE, prefix: '' };
  /** What `this` or `Self` stands for here. */
  self: Value = UNKNOWN;
  /** The scope to which `this.name = …` adds a field. */
  fieldScope = NONE;
  readonly names: ScopeNames;

  readonly #handlers: ReadonlyMap<string, Handler>;
  readonly #referenceValues: { kind: 'reference'; reference: number }[] = [];
  readonly #typed = new Set<number>();
  readonly #assignments: [target: Value, value: Value][] = [];

  constructor(tree: SyntaxTree, handlers: Handlers) {
    this.#handlers = toTable(handlers);
    const lines = tree.errorOffsets.slice(0, MAX_ERROR_LINES).map((offset) => tree.source.lineAt(offset));
    const errorLines = [...new Set(lines)];
    this.facts = {
      scopes: [],
      bindings: [],
      references: [],
      definitions: [],
      imports: [],
      exports: [],
      errorLines,
    };
    this.names = new ScopeNames(this.facts);
    this.facts.scopes.push({
      kind: 'module',
      parent: NONE,
      start: 0,
      end: tree.source.text.length,
      definition: NONE,
    });
  }

  visit(node: SyntaxNode | null | undefined): Value {
    if (!node?.isNamed) return UNKNOWN;
    const handler = this.#handlers.get(node.type);
    if (handler) return handler(node, this) ?? UNKNOWN;
    for (const child of node.children) this.visit(child);
    return UNKNOWN;
  }

  visitField(node: SyntaxNode, field: string): Value {
    return this.visit(node.childForFieldName(field));
  }

  /** Visits the children, less those in the fields that the caller has dealt with. */
  visitChildren(node: SyntaxNode | null, ...except: string[]): void {
    for (const child of node?.children ?? []) {
      if (child.field === undefined || !except.includes(child.field)) this.visit(child);
    }
  }

  addScope(kind: Scope['kind'], node: SyntaxNode, extra: Partial<Scope> = {}): number {
    const { startIndex: start, endIndex: end } = node;
    return this.facts.scopes.push({ kind, parent: this.scope, start, end, definition: NONE, ...extra }) - 1;
  }

  /** Runs `read` inside a scope, then puts back the scope, container and meaning of `this`. */
  within<Result>(scope: number, read: () => Result): Result {
    const { scope: outer, container, self, fieldScope } = this;
    this.scope = scope;
    const result = read();
    this.scope = outer;
    this.container = container;
    this.self = self;
    this.fieldScope = fieldScope;
    return result;
  }

  inBlock<Result>(node: SyntaxNode, read: () => Result): Result {
    return this.within(this.addScope('block', node), read);
  }

  /** The innermost scope that passes a test; the module's if none does. */
  findScope(test: (scope: Scope) => boolean, from = this.scope): number {
    let index = from;
    for (let scope = this.facts.scopes[index]; scope; scope = this.facts.scopes[index]) {
      if (test(scope)) return index;
      index = scope.parent;
    }
    return 0;
  }

  get scopeKind(): Scope['kind'] | undefined {
    return this.facts.scopes[this.scope]?.kind;
  }

  findBinding(name: string, scope = this.scope, space: number = Space.any): number {
    return this.names.find(name, scope, space);
  }

  /** A binding with no token of its own, such as the name that a Go import implies. */
  bind(name: string, offset: number, kind: Binding['kind'], options: DeclareOptions = {}): number {
    const { scope = this.scope, space = Space.value } = options;
    let index = options.shadows ? NONE : this.findBinding(name, scope, space);
    const existing = this.facts.bindings[index];
    if (existing) {
      existing.space |= space;
      if (!options.memberOnly) existing.memberOnly = undefined;
      if (existing.kind === 'field' && kind === 'method') existing.kind = kind;
    } else {
      const { visibleFrom, memberOnly } = options;
      const binding = {
        name,
        kind,
        scope,
        space,
        offset,
        definition: NONE,
        visibleFrom,
        memberOnly,
        values: undefined,
      };
      index = this.facts.bindings.push(binding) - 1;
      this.names.add(name, scope, index);
    }
    this.#describe(index, options);
    return index;
  }

  declare(token: Token, kind: Binding['kind'], options: DeclareOptions = {}): number {
    const binding = this.bind(token.text, token.startIndex, kind, options);
    const isFirst = this.facts.bindings[binding]?.offset === token.startIndex;
    const { receiver, shorthand } = options;
    const use = isFirst || !options.assigns ? 'declare' : 'write';
    this.#record(
      token,
      receiver ? 'member' : 'name',
      use,
      options.space ?? Space.value,
      receiver,
      binding,
      shorthand,
    );
    return binding;
  }

  /** The value of the name that was last declared or referred to. */
  get lastName(): Value {
    return this.#referenceValues.at(-1) ?? UNKNOWN;
  }

  valueOfReference(index: number): Value {
    return this.#referenceValues[index] ?? UNKNOWN;
  }

  refer(token: Token, use: Reference['use'] = 'read', space: number = Space.value): Value {
    return this.#record(token, 'name', use, space);
  }

  member(
    token: Token | null,
    receiver: Value,
    use: Reference['use'] = 'read',
    space: number = Space.any,
  ): Value {
    return token ? this.#record(token, 'member', use, space, receiver) : UNKNOWN;
  }

  keyword(token: Token, callee: Value): void {
    this.#record(token, 'keyword', 'read', Space.value, callee);
  }

  imported(token: Token, meaning: Value): Value {
    return this.#record(token, 'imported', 'read', Space.any, meaning);
  }

  /** Changes the reference that `value` is, if it is one, and returns `value`. */
  mark(value: Value, change: Partial<Reference>): Value {
    const reference = value.kind === 'reference' && this.facts.references[value.reference];
    if (reference) Object.assign(reference, change);
    return value;
  }

  assign(target: Value, value: Value): void {
    this.mark(target, { use: 'write' });
    this.#assignments.push([target, value]);
  }

  define({ whole, ...details }: DefinitionDetails): number {
    const { name, binding = NONE, start = whole.startIndex } = details;
    const bound = this.facts.bindings[binding];
    const index = this.facts.definitions.length;
    this.facts.definitions.push({
      qualifiedName: this.container.prefix + name,
      parent: this.container.definition,
      scope: NONE,
      nameOffset: bound?.offset ?? start,
      line: whole.source.lineAt(start),
      endLine: whole.endLine,
      end: whole.endIndex,
      ...details,
      binding,
      start,
    });
    if (bound?.definition === NONE) bound.definition = index;
    return index;
  }

  /** Defines something with a body, which `read` reads inside the new scope. Returns it as a value. */
  defineWithScope(
    details: DefinitionDetails,
    kind: Scope['kind'],
    node: SyntaxNode,
    read: (definition: Definition, scope: Scope) => void,
  ): Value {
    const index = this.define(details);
    const scope = this.addScope(kind, node, { definition: index });
    const definition = this.facts.definitions[index] as Definition;
    const value: Value = { kind: 'members', scope };
    definition.scope = scope;
    this.#addValue(definition.binding, value);
    this.within(scope, () => {
      this.container = { definition: index, prefix: `${definition.qualifiedName}.` };
      read(definition, this.facts.scopes[scope] as Scope);
    });
    return value;
  }

  /** Notes what the function being read returns, unless it declares a type. */
  addReturn(value: Value): void {
    const definition = this.facts.definitions[this.container.definition];
    if (!definition?.parameters || definition.type !== undefined) return;
    const returns = (definition.returns ??= []);
    if (returns.length < MAX_VALUES && !returns.includes(value)) returns.push(value);
  }

  /** `local` is the name that it makes, if any: a token, or a string where the name is only implied. */
  addImport(
    statement: SyntaxNode,
    module: Token,
    details: Partial<Pick<Import, 'module' | 'name' | 'from' | 'deferred'>>,
    local?: Token | string,
    options: DeclareOptions = {},
  ): Value {
    const value: Value = { kind: 'import', import: this.facts.imports.length };
    const settings = { space: Space.any, value, ...options };
    let binding = NONE;
    if (typeof local === 'string') binding = this.bind(local, module.startIndex, 'import', settings);
    else if (local) binding = this.declare(local, 'import', settings);
    this.facts.imports.push({
      module: module.text,
      binding,
      scope: this.scope,
      start: statement.startIndex,
      end: statement.endIndex,
      line: statement.line,
      moduleStart: module.startIndex,
      moduleEnd: module.startIndex + module.text.length,
      ...(this.findScope(({ kind }) => kind === 'function') !== 0 && { deferred: true }),
      ...details,
    });
    return value;
  }

  finish(): Facts {
    const { references } = this.facts;
    this.names.bindAll();
    for (const [target, value] of this.#assignments) {
      const binding = target.kind === 'reference' ? references[target.reference]?.binding : undefined;
      this.#describe(binding ?? NONE, { value });
    }
    this.#sortReferences();
    return this.facts;
  }

  #sortReferences(): void {
    const unsorted = this.facts.references;
    const referenceOf = ({ reference }: { reference: number }): Reference => unsorted[reference] as Reference;
    const values = this.#referenceValues.toSorted((a, b) => referenceOf(a).offset - referenceOf(b).offset);
    this.facts.references = values.map(referenceOf);
    values.forEach((value, index) => (value.reference = index));
  }

  #record(
    token: Token,
    form: Reference['form'],
    use: Reference['use'],
    space: number,
    receiver?: Value,
    binding = NONE,
    shorthand?: Reference['shorthand'],
  ): Value {
    const { text: name, startIndex: offset } = token;
    const reference: Reference = {
      name,
      offset,
      form,
      use,
      scope: this.scope,
      space,
      binding,
      receiver,
      shorthand,
    };
    const value = { kind: 'reference' as const, reference: this.facts.references.push(reference) - 1 };
    this.#referenceValues.push(value);
    return value;
  }

  #describe(index: number, { type, value }: DeclareOptions): void {
    const binding = this.facts.bindings[index];
    if (!binding || this.#typed.has(index)) return;
    if (type && type.kind !== 'unknown') {
      binding.values = [type];
      this.#typed.add(index);
    } else if (value) {
      // A parameter that is assigned to can still hold what the caller passed.
      if (binding.kind === 'parameter') binding.values ??= [UNKNOWN];
      this.#addValue(index, value);
    }
  }

  #addValue(index: number, value: Value): void {
    const binding = this.facts.bindings[index];
    if (!binding) return;
    const { values } = binding;
    const added = !values || values.length < MAX_VALUES ? value : UNKNOWN;
    if (!values) binding.values = [added];
    else if (!values.includes(added)) values.push(added);
  }
}

export const ignore: Handler = () => {};

/** For a node that opens a scope and is otherwise only descended into. */
export const readBlock: Handler = (node, builder) => builder.inBlock(node, () => builder.visitChildren(node));

/** For a node that has the value of the expression it wraps. */
export const readWrapped: Handler = (node, builder) =>
  node.namedChildren.map((child) => builder.visit(child))[0];

/** Gives several types of node one handler, role or rule. */
export function each<Rule>(types: string, rule: Rule): Record<string, Rule> {
  return Object.fromEntries(types.split(/\s+/).map((type) => [type, rule]));
}
