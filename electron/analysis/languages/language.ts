import type { Handlers } from './facts-builder.ts';
import type { Facts, Import, Parameter } from './facts.ts';
import type { SyntaxNode } from './syntax.ts';

export type LanguageId = 'python' | 'javascript' | 'typescript' | 'tsx' | 'java' | 'go' | 'rust';

/** Languages of one family share a folder and can import each other. */
export type LanguageFamily = 'python' | 'javascript' | 'java' | 'go' | 'rust';

/** All that the rest of the analysis knows of a language. */
export interface Language {
  /** Also the name of its tree-sitter grammar. */
  id: LanguageId;
  family: LanguageFamily;
  /** As results name it. */
  name: string;
  extensions: string[];
  /** What each type of node says about names. Other nodes are only descended into. */
  handlers: Handlers;
  shape: ShapeRules;
  modules: ModuleRules;
}

/** How a type of node bears on the metrics of the function that holds it. */
export type NodeRole =
  /** Measured by itself. */
  | 'function'
  | 'class'
  /** Qualifies the names inside it without being a class: a namespace, an `impl` block. */
  | 'container'
  /** A decision that nests what it holds: a loop, `catch` or conditional expression. */
  | 'branch'
  /** As `branch`, but flat when it continues a chain with `else if`. */
  | 'if'
  | 'else-if'
  | 'else'
  /** Nests, but the decisions are its cases. */
  | 'switch'
  | 'case'
  /** A decision that costs a reader little: a comprehension's clause, Rust's `?`. */
  | 'clause'
  /** Decides only if it has a `condition` or an `alternative`: a pattern with a guard, `let … else`. */
  | 'guarded'
  /** A binary expression, which decides if its operator is one of `logicalOperators`. */
  | 'binary'
  /** Measured as part of the function around it, one level deeper. */
  | 'lambda'
  /** Holds statements. */
  | 'block'
  | 'return'
  /** Leaves or repeats a loop. */
  | 'jump'
  /** Means something else in any other function, like Go's `defer`. */
  | 'anchored'
  | 'yield'
  | 'await';

export interface ShapeRules {
  roles: Record<string, NodeRole>;
  /** For each type of node that makes local variables, the names that it makes. */
  locals: Record<string, (node: SyntaxNode) => SyntaxNode[]>;
  logicalOperators: string[];
  /** The nodes that `jump`s stay inside. */
  loops: string[];
  /** Of a function, class or container; `Receiver.method` where the language writes it so. */
  nameOf(this: void, node: SyntaxNode): string;
  parametersOf(this: void, node: SyntaxNode): Parameter[];
  isMethod(this: void, node: SyntaxNode): boolean;
  /** True for a `case` that takes whatever is left, and so decides nothing. */
  isDefaultCase(this: void, node: SyntaxNode): boolean;
  /** The statement of a function, class or file that is its documentation, in languages where one can be. */
  findDocumentation?(this: void, node: SyntaxNode): SyntaxNode | undefined;
  /** True for a file that starts a program. */
  isEntryPoint(this: void, root: SyntaxNode): boolean;
}

/** What finding a module may ask of the project. Paths are absolute. */
export interface ModuleHost {
  readonly roots: readonly string[];
  files(this: void): readonly string[];
  /** Whether this is one of `files`. */
  has(this: void, file: string): boolean;
  /** The source files directly inside a folder; undefined if there is none at any depth. */
  filesIn(this: void, folder: string): readonly string[] | undefined;
  text(this: void, file: string): string | undefined;
  facts(this: void, file: string): Facts | undefined;
  /** Computes a value once for this view of the project. */
  remember<Result>(this: void, key: string, compute: () => Result): Result;
}

/** A module is named by the path of its file, or of its folder where a package is one. */
export interface ModuleRules {
  /** The modules that `spelling` means in the file `from`; none if it is outside the project. */
  locate(this: void, spelling: string, from: string, host: ModuleHost): string[];
  /** For a module that is a folder: the files that may declare `name` at their top level. */
  filesDeclaring?(this: void, folder: string, name: string, host: ModuleHost): string[];
  submodule?(this: void, module: string, name: string, host: ModuleHost): string | undefined;
  /** The module that a name means when nothing in scope does, such as another crate. */
  locateGlobal?(this: void, name: string, from: string, host: ModuleHost): string | undefined;
  /** Where members can be added to a type from outside its declaration. */
  extensionsIn: 'file' | 'folder' | 'project';
  /** `listed`: only `Facts.exports` leave a module. `top-level`: every name does, imported ones too. */
  exports: 'listed' | 'top-level' | 'declared';
  /** Whether `import *` from the module with these facts brings in `name`. Without this, it brings in all. */
  passesStar?(this: void, facts: Facts, name: string): boolean;
  /** True for a statement that makes another file a part of this module, as Rust's `mod name;` does. */
  declaresChild?(this: void, imported: Import): boolean;
  /** How a file is named after these lower-case words. Without this, they are joined by underscores. */
  nameFile?(this: void, words: string[]): string;
  /** A macro's arguments can declare variables, so one that no scope holds may still be of the project's types. */
  macrosDeclareVariables?: true;
  /** A type implements an interface by having its methods, without saying so. */
  impliesInterfaces?: true;
  /** The method that calling a class runs. */
  constructorName?: string;
  /** Members are inherited by code inside the class, as bare names. */
  inheritsBareNames?: true;
}
