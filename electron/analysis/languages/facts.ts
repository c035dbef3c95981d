/**
 * What one file says about names, read from its text alone and so cached by content hash. Records point at
 * each other by their index in the arrays of `Facts`; `NONE` stands for no record.
 */
export const NONE = -1;

/** Some languages let a type, a variable and a method share a name. A name is in one or more of these. */
export const Space = { value: 1, type: 2, method: 4, macro: 8, any: 15 } as const;

/** As much of an expression as is needed to tell what `expression.name` means. */
export type Value =
  /** Whatever a reference names. */
  | { kind: 'reference'; reference: number }
  /** What calling it gives; for a class, an instance. */
  | { kind: 'call'; of: Value }
  /** Something declared to be of this type. */
  | { kind: 'instance'; of: Value }
  /** A list, array or map of these, and one taken out of such a collection. */
  | { kind: 'collection' | 'element'; of: Value }
  /** The class, object literal, namespace or function whose scope this is; `super` is its bases. */
  | { kind: 'members' | 'super'; scope: number }
  | { kind: 'import'; import: number }
  /** A module as an import in this file would spell it. The empty spelling is the file's own. */
  | { kind: 'module'; module: string }
  /** What the parameter at `position` of a function is declared to be. */
  | { kind: 'argument'; of: Value; position: number }
  /** Several results at once, and one of them. */
  | { kind: 'tuple'; items: Value[] }
  | { kind: 'item'; of: Value; position: number }
  | { kind: 'either'; options: Value[] }
  /** A string, number or the like: its members belong to the language. */
  | { kind: 'builtin' }
  | { kind: 'unknown' };

export const UNKNOWN: Value = { kind: 'unknown' };
export const BUILTIN: Value = { kind: 'builtin' };

/** Wraps `of`, unless nothing is known of it. */
export function derive(kind: 'call' | 'instance' | 'collection' | 'element', of: Value): Value {
  if (of.kind === 'unknown') return kind === 'collection' ? { kind, of } : UNKNOWN;
  return { kind, of };
}

export function either(options: Value[]): Value {
  const known = options.filter((option) => option.kind !== 'unknown');
  return known.length > 1 ? { kind: 'either', options: known } : (known[0] ?? UNKNOWN);
}

export interface Scope {
  /** `class` holds members: also an interface, enum, struct, `impl` block or object literal. */
  kind: 'module' | 'namespace' | 'class' | 'function' | 'block';
  parent: number;
  start: number;
  end: number;
  /** The definition whose body this is. */
  definition: number;
  /** Classes extended, interfaces and traits implemented, structs embedded. */
  bases?: Value[];
  /** The type to which these members are added from outside: a Go receiver, a Rust `impl`. */
  owner?: Value;
}

export type DefinitionKind =
  | 'function'
  | 'method'
  | 'class'
  | 'interface'
  | 'enum'
  | 'type'
  | 'namespace'
  | 'variable'
  | 'field';

/** One name in one scope, however many times it is assigned or overloaded there. */
export interface Binding {
  name: string;
  kind: DefinitionKind | 'parameter' | 'import';
  scope: number;
  space: number;
  /** Of the name where it is first declared. */
  offset: number;
  /** Where the name comes into view, in languages where that is not the whole scope. */
  visibleFrom?: number;
  /** Reached only as `something.name`, never by its bare name. */
  memberOnly?: true;
  /** Its first definition. Locals and parameters have none. */
  definition: number;
  /** Its declared type if it has one, else what is assigned to it. */
  values?: Value[];
}

/** Every occurrence of a name, declarations included. It ends at `offset + name.length`. */
export interface Reference {
  name: string;
  offset: number;
  /**
   * `name` is looked up in scope. `member` is `receiver.name`. `keyword` is `receiver(name=…)`.
   * `imported` is a name that passes between modules and is no local one, such as `name` in
   * `import {name as other}` or a part of a dotted module path; it stands for its `receiver`.
   */
  form: 'name' | 'member' | 'keyword' | 'imported';
  use: 'declare' | 'read' | 'write' | 'call';
  scope: number;
  space: number;
  /** The binding in this file that it names. `NONE` for free names and for what needs the receiver. */
  binding: number;
  /** On a `name`, what it may be a member of if no scope has it, as in Java's `case RED`. */
  receiver?: Value;
  /**
   * The one token is two names, so renaming either must spell both out: `{name}` (a property of `receiver` and
   * a variable), `import {name}`, `from module import name`, `export {name}`.
   */
  shorthand?: 'property' | 'import' | 'export';
}

export interface Parameter {
  name: string;
  /** As written. */
  type?: string;
  default?: string;
  rest?: true;
}

/** What an outline shows: functions at any depth, types, members and top-level variables. */
export interface Definition {
  name: string;
  /** `Class.method`, `outer.inner`. */
  qualifiedName: string;
  kind: DefinitionKind;
  /** The definition that it is written inside. */
  parent: number;
  /** `NONE` for one with no name of its own. */
  binding: number;
  /** The scope of its parameters or members. */
  scope: number;
  nameOffset: number;
  /** The whole of it, with decorators and `export`, and without the comments above. */
  start: number;
  end: number;
  line: number;
  endLine: number;
  /** Visible outside its file or package, by keyword or by the language's convention. */
  exported: boolean;
  /** Without `self`, `cls` or a receiver. */
  parameters?: Parameter[];
  /** As written: the return type of a function, else the declared type. */
  type?: string;
  returns?: Value[];
  /** By position, in languages where an object literal takes its members from the parameter that it is given to. */
  parameterTypes?: Value[];
  /** As written. */
  bases?: string[];
  decorators?: string[];
  async?: true;
  /** Read like a field although it is a function: a getter or a `@property`. */
  accessor?: true;
}

/** One imported name, or one module imported whole. */
export interface Import {
  /** As the language spells it: `..pkg.mod`, `./mod.js`, `java.util`, `example.com/mod/pkg`, `crate::mod`. */
  module: string;
  /** The name taken from it; `*` for all its names; absent for the module itself. */
  name?: string;
  /** What `module` is, in languages where its spelling is itself made of names in scope. */
  from?: Value;
  /** The local name that it makes. */
  binding: number;
  scope: number;
  /** Of the whole statement. */
  start: number;
  end: number;
  line: number;
  /** Of the module's spelling, inside any quotes. */
  moduleStart: number;
  moduleEnd: number;
  /** Does not run when the file is loaded: inside a function, or for types only. */
  deferred?: true;
}

/** Only where a language lists its exports: `export`, `module.exports`, `__all__`. */
export interface Export {
  /** `*` passes on every name of `value`; `=` makes `value` the module itself. */
  name: string;
  value: Value;
  offset: number;
}

export interface Facts {
  /** The first is the file's own. */
  scopes: Scope[];
  bindings: Binding[];
  /** In order of offset. A shorthand property has two at one offset: the variable, then the member. */
  references: Reference[];
  definitions: Definition[];
  imports: Import[];
  exports: Export[];
  /** The package that a Java or Go file declares. */
  package?: string;
  /** Lines with syntax errors. The rest of the facts are what could be read. */
  errorLines: number[];
}

function findFirstIndexFrom(references: readonly Reference[], offset: number): number {
  let low = 0;
  let high = references.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((references[middle]?.offset ?? offset) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The index of the first reference whose name covers `offset`, or `NONE`. */
export function findReferenceAt(facts: Facts, offset: number): number {
  const before = facts.references[findFirstIndexFrom(facts.references, offset + 1) - 1];
  if (!before || offset >= before.offset + before.name.length) return NONE;
  return findFirstIndexFrom(facts.references, before.offset);
}

/** The references from `start` up to `end`. */
export function findReferencesIn(facts: Facts, start: number, end: number): Reference[] {
  const { references } = facts;
  return references.slice(findFirstIndexFrom(references, start), findFirstIndexFrom(references, end));
}

/** The scope of the function that holds this scope, or that of the file. */
export function findFunctionScope({ scopes }: Facts, from: number): number {
  let scope = from;
  while (scope > 0 && scopes[scope]?.kind !== 'function') scope = scopes[scope]?.parent ?? 0;
  return scope;
}
