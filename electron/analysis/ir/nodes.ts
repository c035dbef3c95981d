// The intermediate representation: one structured tree for every language. Operators keep the meaning they
// have in `ModuleIr.language`. Operands are evaluated in the order of their fields unless a comment says otherwise.
import type { LanguageFamily } from '../languages/language.ts';

/** Offsets count UTF-16 units; `line` is that of `start`, from 1. */
export interface Span {
  line: number;
  start: number;
  end: number;
}

type Node<Kind extends string, Fields = unknown> = Span & { kind: Kind } & Fields;

/** `int` is exact and `float` is a double, so every JavaScript number is a `float` and a BigInt is an `int`. */
export type Constant =
  | { type: 'int'; value: bigint }
  | { type: 'float'; value: number }
  | { type: 'boolean'; value: boolean }
  /** Escapes are decoded. A `regex` holds its source text, slashes and flags included. */
  | { type: 'string' | 'bytes' | 'char' | 'regex'; value: string }
  | { type: 'null'; value: null }
  | { type: 'undefined'; value: undefined };

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '//' | '%' | '**' | '@';
export type BitOperator = '&' | '|' | '^' | '&^' | '<<' | '>>' | '>>>';
export type EqualityOperator = '==' | '!=' | '===' | '!==' | 'is' | 'is not';
export type CompareOperator = EqualityOperator | '<' | '<=' | '>' | '>=' | 'in' | 'not in' | 'instanceof';
export type BinaryOperator = ArithmeticOperator | BitOperator | CompareOperator;
export type LogicalOperator = 'and' | 'or' | '??';
/** `try` is Rust's `?`, and `receive` is Go's `<-`. */
export type UnaryOperator =
  | ('not' | '-' | '+' | '~' | 'typeof' | 'void' | 'delete')
  | ('address' | 'dereference' | 'receive' | 'try');

/** The `binding` of a name that its file does not declare: a builtin, a global, or one of its package. */
export const FREE = -1;

export type Literal = Node<'literal', Constant>;
/** `binding` indexes the bindings of the file's facts: equal numbers are the same variable. */
export type Name = Node<'name', { name: string; binding: number }>;
/** `optional` is `?.`: a null object ends the whole chain of members, indices and calls around it. */
export type Member = Node<'member', { object: Expression; name: string; optional?: boolean }>;
export type Index = Node<'index', { object: Expression; index: Expression; optional?: boolean }>;
export type Slice = Node<
  'slice',
  { object: Expression; lower?: Expression; upper?: Expression; step?: Expression }
>;
export type Unary = Node<'unary', { operator: UnaryOperator; operand: Expression }>;
/** `*items` and `...items`; with `keywords`, Python's `**mapping`. */
export type Spread = Node<'spread', { value: Expression; keywords?: boolean }>;
/** What the IR cannot express. Its operands may be evaluated, and its value is anything. */
export type Unknown = Node<'unknown', { construct: string; operands: Expression[] }>;

export interface Argument {
  /** Of a keyword argument or an annotation's element. */
  name?: string;
  value: Expression;
}

export type Call = Node<
  'call',
  {
    callee: Expression;
    arguments: Argument[];
    /**
     * `element` is JSX: the callee is a component or a tag's string, the argument a record of props and `children`.
     * `tagged` is a tagged template: a list of the texts, then the values. `macro` is Rust's `name!(…)`.
     */
    form?: 'new' | 'element' | 'tagged' | 'macro';
    optional?: boolean;
  }
>;

export interface Interpolation {
  value: Expression;
  /** Python's `!r`, `!s` or `!a`, without the mark. */
  conversion?: string;
  format?: Template;
}
export type Template = Node<'template', { parts: (string | Interpolation)[] }>;

export interface Entry {
  /** Absent for a spread, and for a positional element of a Go literal. A plain property name is a string. */
  key?: Expression;
  value: Expression;
}
/** A dict or an object; with `type`, a Go composite literal or a Rust struct. */
export type RecordLiteral = Node<'record', { entries: Entry[]; type?: Type }>;
export type List = Node<'list', { form: 'list' | 'tuple' | 'set'; items: Expression[] }>;

export interface ComprehensionClause {
  target: Pattern;
  iterable: Expression;
  conditions: Expression[];
  isAsync: boolean;
}
export type Comprehension = Node<
  'comprehension',
  {
    form: 'list' | 'set' | 'record' | 'generator';
    clauses: ComprehensionClause[];
    key?: Expression;
    element: Expression;
  }
>;

/** Python evaluates `value` and then each target in turn; the others evaluate a target's object and key first. */
export type Assign = Node<'assign', { targets: Pattern[]; value: Expression }>;

export type Expression =
  | (Literal | Name | Member | Index | Slice | Unary | Spread | Unknown)
  | (Call | Template | RecordLiteral | List | Comprehension | Assign)
  /**
   * Also Rust's `self`. `of` names an enclosing class, as in `Outer.this`. `implicit` stands before a Java field or
   * method named alone, which may also be static, belong to an enclosing class or be imported.
   */
  | Node<'this', { of?: string; implicit?: boolean }>
  /** Python's `super()` is an ordinary call. */
  | Node<'super'>
  | Node<'binary', { operator: BinaryOperator; left: Expression; right: Expression }>
  /** Short-circuits, and gives the deciding operand. */
  | Node<'logical', { operator: LogicalOperator; left: Expression; right: Expression }>
  /** Python's `a < b < c`, with two operators or more: short-circuits, and evaluates each operand once. */
  | Node<'chain', { operands: Expression[]; operators: CompareOperator[] }>
  | Node<'conditional', { test: Expression; consequent: Expression; alternate: Expression }>
  /** `target += value`, `target ??= value`. */
  | Node<'update', { target: Expression; operator: BinaryOperator | LogicalOperator; value: Expression }>
  | Node<'increment', { target: Expression; by: 1 | -1; prefix: boolean }>
  | Node<'function', { function: FunctionIr }>
  | Node<'class', { class: ClassIr }>
  | Node<'await', { value: Expression }>
  | Node<'yield', { value?: Expression; delegates: boolean }>
  /** TypeScript's has no effect at run time; the others check or convert. */
  | Node<'cast', { value: Expression; type: Type }>
  /** True if the value fits, which also binds the pattern's names: `instanceof T t`, `if let`. */
  | Node<'matches', { value: Expression; pattern: Pattern }>
  /** Statements with a value: that of a `break` to `label`, or else `value`. */
  | Node<'sequence', { body: Statement[]; value?: Expression; label?: number }>
  /** A type where a value could stand: `make([]int)`, `A.class`. */
  | Node<'type', { type: Type }>;

export interface FieldPattern {
  key: Expression;
  pattern: Pattern;
}

/** What is assigned to, declared or matched. A name always binds; a comparison is an `equals`. */
export type Pattern =
  | (Name | Member | Index | Slice | Unary | Unknown)
  | Node<'ignore'>
  /** Also the several results of a Go call, which returns them as a tuple. At most one item is a `rest`. */
  | Node<'items', { items: Pattern[] }>
  | Node<'rest', { target: Pattern }>
  | Node<'fields', { fields: FieldPattern[]; rest?: Pattern }>
  /** `value` is taken in place of `undefined`. */
  | Node<'default', { target: Pattern; value: Expression }>
  /** Compares as the language's `switch` or `match` does. */
  | Node<'equals', { value: Expression }>
  | Node<'either', { options: Pattern[] }>
  | Node<'alias', { pattern: Pattern; target: Pattern }>
  | Node<'instance', { type: Type; items: Pattern[]; fields: FieldPattern[] }>;

export interface Case extends Span {
  /** Absent for `default`, which is taken only when no other case fits, wherever it stands. */
  pattern?: Pattern;
  guard?: Expression;
  body: Statement[];
  /** Whether the end of the body runs on into the next case's body. */
  fallsThrough: boolean;
}

export interface Handler extends Span {
  /** None catches everything. */
  types: Type[];
  target?: Pattern;
  body: Statement[];
}

/** Hoisted declarations stand first in their block. Python's `def`, `class` and `x: T` are declarations too. */
export type Declare = Node<
  'declare',
  {
    target: Pattern;
    type?: Type;
    value?: Expression;
    /** JavaScript's `const`. */
    isConstant?: boolean;
  }
>;

/** `while`, `do` and three-part `for`. `update` runs after the body and after `continue`. */
export type Loop = Node<
  'loop',
  {
    label: number;
    test?: Expression;
    body: Statement[];
    update: Statement[];
    testsAfter?: boolean;
    /** Python's `else`: runs unless the loop was left by `break`. */
    otherwise?: Statement[];
  }
>;
export type Each = Node<
  'each',
  {
    label: number;
    iterable: Expression;
    /** `keys` is JavaScript's `in`; `entries` is Go's `range`, which gives a key and a value. */
    over: 'values' | 'keys' | 'entries';
    target: Pattern;
    type?: Type;
    body: Statement[];
    otherwise?: Statement[];
    isAsync?: boolean;
    /** JavaScript's `for (const …`. */
    isConstant?: boolean;
  }
>;
export type Switch = Node<'switch', { label: number; subject: Expression; cases: Case[] }>;
export type Try = Node<
  'try',
  { body: Statement[]; handlers: Handler[]; otherwise?: Statement[]; finalizer?: Statement[] }
>;

/** A jump's `target` is the `label` of the loop, switch, block or sequence that it leaves or repeats. */
export type Statement =
  | (Declare | Loop | Each | Switch | Try)
  | Node<'expression', { value: Expression }>
  | Node<'if', { test: Expression; consequent: Statement[]; alternate: Statement[] }>
  | Node<'block', { label: number; body: Statement[] }>
  | Node<'break', { target: number; value?: Expression }>
  | Node<'continue', { target: number }>
  | Node<'return', { value?: Expression }>
  | Node<'throw', { value?: Expression; cause?: Expression }>
  | Node<'assert', { test: Expression; message?: Expression }>
  /** One context manager or resource; several nest. */
  | Node<'with', { value: Expression; target?: Pattern; type?: Type; body: Statement[]; isAsync?: boolean }>
  /** Go's `defer`, or with `concurrent` its `go`. */
  | Node<'defer', { value: Expression; concurrent: boolean }>
  /** What it binds is in the file's facts. */
  | Node<'import'>
  /** `export default value`. Named exports are in the file's facts. */
  | Node<'export', { value: Expression }>;

/** As declared. Pointers, references and `readonly` are looked through. */
export type Type =
  /** `name` is dotted, as written; `path` is the same as a name and members, for resolving. A marker keeps its `call`. */
  | { kind: 'named'; name: string; path: Expression; arguments: Type[]; call?: Expression }
  | { kind: 'array'; element: Type; isChannel?: boolean }
  | { kind: 'map'; key: Type; value: Type }
  | { kind: 'tuple'; items: Type[] }
  | { kind: 'union'; options: Type[] }
  | { kind: 'record'; fields: { name: string; type?: Type; optional: boolean }[] }
  | { kind: 'constant'; value: Literal }
  | { kind: 'other'; text: string };

export interface Parameter extends Span {
  target: Pattern;
  /** `either` can be given by position or by name; `rest` and `keywords` collect what is left of each. */
  passing: 'position' | 'either' | 'name' | 'rest' | 'keywords';
  /** Of one element, for `rest` and `keywords`. */
  type?: Type;
  /** Python evaluates it once, where the function is defined; JavaScript on each call. */
  default?: Expression;
  /** TypeScript's `name?`. */
  optional?: boolean;
  decorators: Expression[];
}

export interface FunctionIr extends Span {
  /** `path/file.py:Class.method`. Overloads, redefinitions and a getter and its setter share one. */
  id: string;
  name: string;
  endLine: number;
  /** A `lambda` shares the `this` of the function around it. */
  role: 'module' | 'function' | 'lambda' | 'method' | 'constructor' | 'getter' | 'setter';
  /** Python's `self` is the first of them. */
  parameters: Parameter[];
  /** Go's receiver. */
  receiver?: Name;
  /** The receiver is a pointer, so the method works on its caller's value and not on a copy. */
  hasPointerReceiver?: boolean;
  /** The name by which a JavaScript function expression can call itself. */
  ownName?: Name;
  /** Several Go results make a tuple. */
  returnType?: Type;
  /** A body that is an expression is a `return` of it. */
  body: Statement[];
  /** Outermost first. A Java annotation is a call, with `value` as the name of a lone argument. */
  decorators: Expression[];
  isAsync: boolean;
  isGenerator: boolean;
  isStatic: boolean;
  /** Declared without a body. */
  isAbstract: boolean;
  /** The function whose code defines it; absent only for the module. */
  parent?: FunctionIr;
  /** The class of which it is a direct member. */
  owner?: ClassIr;
}

export interface Field extends Span {
  name: string;
  type?: Type;
  /** Evaluated for each instance before its constructor's own code, or once if static. */
  value?: Expression;
  isStatic: boolean;
  /** Go: the members of its type are promoted. */
  isEmbedded?: boolean;
  /** It need not be given: TypeScript's `name?`, or a Python field with a default. */
  optional?: boolean;
  decorators: Expression[];
}

export interface ClassIr extends Span {
  id: string;
  name: string;
  /** An `extension` adds its methods to `target`: a Rust `impl`, or a Go method. */
  form: 'class' | 'interface' | 'enum' | 'extension';
  /** Also the underlying type of a Go type that is no struct. */
  target?: Type;
  bases: Expression[];
  interfaces: Type[];
  /** Python's `metaclass=…` and the like. */
  keywords: Argument[];
  decorators: Expression[];
  fields: Field[];
  /** `key` is there only when the name is computed. */
  methods: { function: FunctionIr; key?: Expression }[];
  /**
   * Runs once, where the class is defined: static blocks and nested classes. A Python class has only this,
   * and no `fields` or `methods`: the names that its body binds are its attributes.
   */
  body: Statement[];
  /** Java's instance initialiser blocks. */
  initializer: Statement[];
  /** The class in whose code it is defined, however deeply. */
  outer?: ClassIr;
}

export interface ModuleIr {
  path: string;
  language: LanguageFamily;
  /** The top-level code, `path:<module>`. */
  main: FunctionIr;
  /** At every depth, `main` included. */
  functions: FunctionIr[];
  classes: ClassIr[];
  /** TypeScript's `type A = …`, Python's, Go's and Rust's. */
  aliases: { name: Name; type: Type }[];
}
