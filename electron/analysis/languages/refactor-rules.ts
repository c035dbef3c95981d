/** What the refactoring tools have to know of a language in order to write it. */
import type { FileContext } from './equivalence-rules.ts';
import type { Definition, Import, Reference } from './facts.ts';
import type { ModuleHost } from './language.ts';
import type { SyntaxNode } from './syntax.ts';

export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

export const insertAt = (offset: number, text: string): TextEdit => ({ start: offset, end: offset, text });

/** One import to write. */
export interface Link extends Pick<Import, 'module' | 'name'> {
  local?: string;
  /** The language's own word for how it is imported, such as `type`, `static` or `pub`. */
  flavour?: string;
  /** It passes the name on to other files. */
  forwards?: boolean;
}

/** A top-level name, and the file that it will be in. */
export interface Home {
  file: string;
  name: string;
  /** Its name outside the file, if that differs. */
  exportedAs?: string;
  /** The statement that declares it. */
  statement: SyntaxNode;
}

/** How to spell a name from another file: what goes in front of it, and the import that this needs. */
export interface Route {
  prefix: string;
  link?: Link;
}

export interface MoveSetting {
  host: ModuleHost;
  /** The file that the code leaves, whose habits new text follows. */
  source: FileContext;
  destination: string;
}

export interface MoveRules {
  /** The files of a folder see each other's names with no import. */
  sharesFolder?: true;
  /** A file is named after its type, and goes with it. */
  namesFileAfterType?: true;
  /** Modules may import each other. */
  allowsCycles?: true;
  /** Throws if the code cannot live at the destination. */
  checkDestination?(this: void, setting: MoveSetting): void;
  /** Whether `user` can import from the destination. If not, it goes on importing from the source. */
  canImport?(this: void, user: string, setting: MoveSetting): boolean;
  /** True for a statement that unseen code may import, so that its old place must keep offering it. */
  isPublished?(this: void, statement: SyntaxNode, setting: MoveSetting): boolean;
  /** Undefined for an import that cannot be copied. One that `stays` is written beside the old one, under any guard. */
  readLink(
    this: void,
    link: Link,
    statement: SyntaxNode,
    specifier: SyntaxNode,
    stays: boolean,
  ): Link | undefined;
  /** How the destination spells a module that the source spells so. */
  rebase(this: void, module: string, setting: MoveSetting): string;
  /** The changes that moved code needs where it spells paths from its own place, other than in imports. */
  rebaseCode?(this: void, statement: SyntaxNode, setting: MoveSetting): TextEdit[];
  /** `like` is how the user spelt the old module, if it did. */
  route(this: void, user: string, home: Home, setting: MoveSetting, like?: string): Route;
  /** For a name that was written with its module in front. Without this, `route` serves. */
  qualify?(this: void, user: string, home: Home, setting: MoveSetting): Route;
  /** The import that keeps a moved name on offer in the source. */
  forward?(this: void, link: Link, home: Home, isUsed: boolean): Link[];
  /** Whole statements, in the style of the file. */
  writeLinks(this: void, links: Link[], file: FileContext): string[];
  /** Puts imports into a list that the file already has. Undefined if it has none. */
  mergeLinks?(this: void, links: Link[], file: FileContext): TextEdit[] | undefined;
  /** True for an import that is there for other files to use. */
  isOffered?(this: void, statement: SyntaxNode, specifier: SyntaxNode, file: string): boolean;
  /** What a new file starts with. */
  startFile(this: void, setting: MoveSetting): string;
  /** Makes a new file a part of the program, and as visible as the old one. */
  declareFile?(this: void, setting: MoveSetting): { file: string; offset?: number; text: string } | undefined;
  /** Makes the declaration at this token visible to other files. Undefined if that would take a new name. */
  widen(this: void, name: SyntaxNode, use: Reference['use'], setting: MoveSetting): TextEdit[] | undefined;
  /** Where files list their exports apart from the declarations: adds these to the list. */
  listExports?(
    this: void,
    names: string[],
    file: FileContext | undefined,
    setting: MoveSetting,
  ): TextEdit | undefined;
  /** True for a statement that stays at the end of its file. */
  isTrailer?(this: void, statement: SyntaxNode): boolean;
  /** Where functions live in classes: how a static member moves from one to another. */
  members?: {
    isStatic(this: void, member: SyntaxNode): boolean;
    /** A class with nothing in it, up to its closing bracket. */
    startClass(this: void, name: string): string;
    /** Lets another class see a private member. */
    unhide(this: void, member: SyntaxNode, isSamePackage: boolean): TextEdit[];
  };
  /** Between two top-level definitions. */
  gap: string;
}

export interface Variable {
  name: string;
  /** As written, in languages that need it. */
  type: string;
}

/** A run of statements that becomes a function. */
export interface Extracted {
  name: string;
  /** The function that it leaves. */
  owner: SyntaxNode;
  definition: Definition;
  inputs: Variable[];
  outputs: (Variable & { isNew: boolean; isWrittenLater: boolean })[];
  /** It ends its function, whose result is the new function's. */
  returns: boolean;
}

export interface ExtractRules {
  /** True for a node that means something else in another function. */
  isPinned(this: void, node: SyntaxNode): boolean;
  /** True for a statement that is the value of its block. */
  givesValue?(this: void, statement: SyntaxNode): boolean;
  /** True for a node that rules out extraction anywhere in its function. */
  spoils(this: void, node: SyntaxNode): boolean;
  /** The type of the variable declared at this token: empty if none is needed, undefined if it cannot be passed. */
  readType(this: void, name: SyntaxNode, file: string): string | undefined;
  /** The statement or loop that is sure to give this name a value, if there is one. */
  findAssignment(this: void, name: SyntaxNode): SyntaxNode | undefined;
  /** What replaces the statements, and the lines before, at the end of and after the new body. */
  write(
    this: void,
    extracted: Extracted,
  ): { call: string; head: string; last?: string; foot?: string } | undefined;
  /** The new function goes beside the old one, not at the top level. */
  staysInClass?: true;
}

export interface RefactorRules {
  identifier: RegExp;
  keywords: ReadonlySet<string>;
  /** Where `key: ` goes when a shorthand is spelt out. Without this, just before the name. */
  findShorthandStart?(this: void, name: SyntaxNode): number;
  /** True for a method that says that it overrides or implements another. */
  overrides?(this: void, name: SyntaxNode): boolean;
  /** The keywords in front of a declaration that make it an export. */
  readExportPrefix?(this: void, code: string): string;
  /** A name for a private function, from lower-case words. */
  nameFunction(this: void, words: string[]): string;
  move: MoveRules;
  extract: ExtractRules;
}

export const IDENTIFIER = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;

export const toCamelCase = (words: string[]): string =>
  words.map((word, at) => (at > 0 ? word.charAt(0).toUpperCase() + word.slice(1) : word)).join('');

/** True for a name that is assigned, counted up or counted down. The grammars agree closely enough to share this. */
export function isAssigned(name: SyntaxNode): boolean {
  let target = name;
  while (
    target.parent &&
    /^(expression_list|parenthesized_expression|tuple_expression)$/.test(target.parent.type)
  )
    target = target.parent;
  const type = target.parent?.type ?? '';
  return (
    /^(update_expression|(inc|dec)_statement)$/.test(type) ||
    (target.field === 'left' && /assign|^(range_clause|receive_statement|short_var_declaration)$/.test(type))
  );
}

export const listNames = (variables: Variable[]): string => variables.map(({ name }) => name).join(', ');

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}
