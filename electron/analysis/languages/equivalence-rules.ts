/** What verification has to know of a language. */
import type { Binding, Facts } from './facts.ts';
import type { ModuleHost } from './language.ts';
import type { PassingRules } from './passing.ts';
import type { FormRules } from './shapes.ts';
import type { SyntaxNode } from './syntax.ts';

/** A top-level statement that only imports or exports. */
export interface Linkage {
  /** One for each of its `Facts.imports`, or for an export its `Facts.exports`, in the same order. */
  specifiers: SyntaxNode[];
  exports?: boolean;
  /** What tells two imports of one thing apart, such as `type` or `static`. */
  describe?(this: void, specifier: SyntaxNode): string;
  /** Other files can reach what it imports through this one. */
  visible?: boolean;
  /** It takes effect before the rest of the file, wherever it stands. */
  hoisted?: boolean;
}

/**
 * What a top-level statement does when its file is loaded. `none`: its place never matters. `binds`: it only
 * gives names their values; `reads`: from state that other code can change.
 * `runs`: it may do anything; `main`: likewise, but not when the file is imported.
 * `fence`: it changes how the rest of the file is read. `preamble`: it says what kind of file this is.
 */
export type LoadEffect = 'none' | 'binds' | 'reads' | 'runs' | 'main' | 'fence' | 'preamble';

export interface FileContext {
  /** Absolute. */
  path: string;
  root: SyntaxNode;
  header: string[];
  facts: Facts;
}

export interface LayoutRules {
  readLinkage(this: void, statement: SyntaxNode): Linkage | undefined;
  readEffect(this: void, statement: SyntaxNode, host: ModuleHost): LoadEffect;
  /** True for a member or inner statement that can change places with its siblings. */
  mayReorder(this: void, node: SyntaxNode): boolean;
  /** All that the statement's meaning takes from the file that it is in, besides names. */
  describeSetting(this: void, statement: SyntaxNode, file: FileContext, host: ModuleHost): string;
  /** The conditions under which a file is built. It need not exist yet. */
  listConditions?(this: void, file: string, host: ModuleHost): string[];
  /** True for a statement that works only in its own file, although that may be renamed: a hook, say. */
  belongsToFile?(this: void, statement: SyntaxNode, file: FileContext, host: ModuleHost): boolean;
  /** How far a top-level statement is visible: a higher number is further. Its shape leaves this out. */
  readVisibility?(this: void, statement: SyntaxNode): number;
  /** Whether code in `from` may name something that `file` does not export. */
  seesPrivate?(this: void, from: string, file: string): boolean;
  /** Who sees the declaration at this token, if that depends on where they are. `heirs` is `near` and subclasses. */
  readAccess?(this: void, name: SyntaxNode): 'near' | 'heirs' | undefined;
  /** If all that this new node does is make something visible: the names of that. */
  listWidened?(this: void, added: SyntaxNode): SyntaxNode[] | undefined;
  /**
   * For a statement that is no `Linkage` and yet does nothing else: it `offers` a name to other files, says
   * what the `whole` file offers, or imports for `types` only.
   */
  readPlumbing?(this: void, statement: SyntaxNode): 'offers' | 'whole' | 'types' | undefined;
  /** Why a file cannot be where it now is. */
  checkPlace?(this: void, file: FileContext, host: ModuleHost): string | undefined;
  /** Why a new import might not load, although a lenient search finds its module. */
  checkSpelling?(
    this: void,
    spelling: string,
    from: string,
    earlier: string[],
    host: ModuleHost,
  ): string | undefined;
  /** The files that loading `file` runs first, such as the packages around it. */
  listEnclosing?(this: void, file: string, host: ModuleHost): string[];
  /** True for a module of the language's own library that does nothing of note when loaded. */
  isStandard(this: void, module: string): boolean;
  /** `source`: files run from top to bottom. `folder`: those of a folder run in order of name. */
  initialisation: 'source' | 'folder' | 'none';
  /** An import that nothing names can still matter, as a Rust trait does. */
  importsImplicitly?: true;
  /** The methods that each trait of the language's library brings into view. */
  traitMethods?: ReadonlyMap<string, ReadonlySet<string>>;
  /** The top-level names that this statement may need although it has no reference to them. */
  listUnseenNames?(this: void, statement: SyntaxNode): string[];
  /** True for a file whose compiler may drop an import that is used only for types. */
  dropsTypeImports?(this: void, file: string): boolean;
  refusesUnusedImports?: true;
  /** What lets a program see how its code is laid out. As with `reflection`, matches in comments are dropped. */
  observers: {
    /** Reads which module or package something is in. */
    modulePath?: RegExp;
    /** Lists the members of a class, in order. */
    memberOrder?: RegExp;
    /** Lists the public members of a class. */
    publicMembers?: RegExp;
    /** Lists a folder, or loads a module by a computed name. */
    discovery?: RegExp;
    /** Matches a file in which that is done to the code in its own folder. */
    ownFolder?: RegExp;
    /** Matches code that replaces the module of this name, or any of these names in it. */
    describeReplacing?(this: void, stem: string, names: string[]): RegExp | undefined;
  };
}

/** Reflection that finds members. What is left out is not known. */
export interface Lookup {
  subject?: SyntaxNode | 'own class';
  /** It finds methods only if its subject is a class, and not an instance. */
  needsClass?: boolean;
  /** The expression that gives the name. */
  key?: SyntaxNode;
  /** The expression that gives a mapping from names to members. */
  table?: SyntaxNode;
  /** The expression that gives all the methods, as objects that can be asked for their names. */
  listing?: SyntaxNode;
}

export interface Showing {
  /** Matches the spelling of a call, or else the text of an expression, that shows the name of an instance's class. */
  by?: RegExp;
  /** That text is meant to be read, as a dataclass's is, and is no default that comes with an address. */
  isMeant?: boolean;
  /** Its members are its instances. */
  isEnumeration?: boolean;
}

export interface NamingRules {
  /** Members are found at run time by name alone, whatever the declared types. */
  dynamic?: true;
  /** No name survives compilation, so only templates and foreign code can mention one. */
  compiled?: true;
  /** Callers can pass arguments by the parameter's name. */
  keywords?: true;
  /** Who finds a function, class or method by this name, if anyone; a rename must keep the answer. */
  readConvention(this: void, name: string, isMember: boolean): string | undefined;
  /** Methods of the language's own types, and methods that its library calls on the user's. */
  builtinMembers: ReadonlySet<string>;
  protocolMembers: ReadonlySet<string>;
  /** Decorators, annotations and attributes that never look at a name. */
  inertDecorator: RegExp;
  /** Classes from outside the workspace that call no method by name, and modules that hand out no objects. */
  inertBase: RegExp;
  inertModule: RegExp;
  /** Bases from outside that use a class's name for nothing but the text of its instances. */
  namelessBase?: RegExp;
  /** False if no object that comes from this module, outside the workspace, has a member of this name. */
  couldHandOut?(this: void, module: string, member: string): boolean;
  /** Every method that a class or module of the language's library has, calls, or hands out on other objects. */
  libraryMembers?: ReadonlyMap<string, ReadonlySet<string>>;
  /** Each pattern finds candidates in the text; those in comments and strings' prose are then dropped. */
  reflection: {
    /** Reaches the variables in scope, or those of the file, by a string. */
    scope?: RegExp;
    /** Reaches members by a computed name. */
    members?: RegExp;
    /** Copies the members of one object onto another, which so overrides without inheriting. */
    mixins?: RegExp;
    /** Shows or stores the class of an object, or hands out classes that no code names. */
    className?: RegExp;
    /** Reads the name of whichever class or function it is given. */
    nameRead?: RegExp;
    /** Hands out the values of fields, and the types in declarations, without naming them. */
    fieldListing?: RegExp;
    typeListing?: RegExp;
    /** Finds classes, or makes instances of them, without naming them. */
    loaders?: RegExp;
    /** Matches the variable of a handler of errors. */
    caught?: RegExp;
    /** Prints a class with its name, and in JavaScript any object with that of its class. */
    console?: RegExp;
    /** Gets back from a library the functions that it was given to call. */
    callbackListing?: RegExp;
    /** Sees the name of each member that is asked for. */
    interceptor?: RegExp;
    /** Reads the name of a parameter. */
    parameterName?: RegExp;
    /** Reads the name of whichever function is running. */
    stack?: RegExp;
    /** Matches a name whose text, if it is a function, is read. */
    functionSource?: RegExp;
    /** Matches what the language spells from this name. */
    derivedFrom?(this: void, name: string): RegExp;
    /** May read a name; as much else has one, it counts only for a function or class that can get there. */
    anyName?: RegExp;
    docstring?: RegExp;
    /** Reads the program's own text or line numbers. */
    source?: RegExp;
  };
  /** Why the program can see how the name at this token is spelt, if it can. */
  findExposure?(this: void, token: SyntaxNode, kind: Binding['kind']): string | undefined;
  /** Matches code that may print the name of this type. `family` is the text of it and its relatives. */
  describePrinters?(this: void, declaration: SyntaxNode, family: string): RegExp | undefined;
  /** Whether the text of an instance has its class's name. `lineage` is the text of the class and its bases. */
  describeShowing?(this: void, declaration: SyntaxNode, lineage: string, foreignBases: string[]): Showing;
  /** Takes apart what `reflection.members` matched. Undefined if it cannot find the method with this heading. */
  readLookup?(this: void, token: SyntaxNode, declaration: SyntaxNode): Lookup | undefined;
  /** Matches, in a file of any kind, an instruction to a build tool that names this top-level definition. */
  describeBuildMention?(this: void, name: string, kind: Binding['kind']): RegExp;
  /** Other words by which a template can name a method. */
  listAliases?(this: void, method: string): string[];
  /** True where a function is handed to a library that only calls it, as a callback, a listener or a route. */
  isCallback?(this: void, token: SyntaxNode): boolean;
  /** A string that only keys a mapping names nothing, unless some code matches `lookups`. */
  keys?: { isKey(this: void, string: SyntaxNode): boolean; lookups: RegExp };
  /** What the reflection that matched at this token is applied to, if that can be told. */
  findSubject?(this: void, token: SyntaxNode): SyntaxNode | 'own class' | undefined;
  /** True where a class or function is named without being handed to anything, as in a type test. */
  isPlainUse?(this: void, token: SyntaxNode): boolean;
  /** Words that the grammar takes for names, and the language does not. */
  reserved: ReadonlySet<string>;
  /** A local variable may not have the name of another that is in view. */
  forbidsShadowing?: true;
  isString(this: void, node: SyntaxNode): boolean;
  /** True for a call that only prints its arguments, and for a statement that raises an error. */
  isPrinting(this: void, node: SyntaxNode): boolean;
  isRaising(this: void, node: SyntaxNode): boolean;
}

/** JavaScript and TypeScript find members by name, as Python does, but have no keyword arguments. */
export const isJavaScript = ({ dynamic, keywords }: NamingRules): boolean => dynamic === true && !keywords;

export interface EquivalenceRules {
  form: FormRules;
  layout: LayoutRules;
  naming: NamingRules;
  /** Absent where nothing at run time can ask a value for its name without saying so in a type. */
  passing?: PassingRules;
}

export const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

/** From rows of library names, and the members that each of them has. */
export const tabulateMembers = (...rows: [names: string, members: string][]): Map<string, Set<string>> =>
  new Map(
    rows.flatMap(([names, members]) => [...words(names)].map((name) => [name, words(members)] as const)),
  );

export function nextToken(node: SyntaxNode, step = 1): SyntaxNode | undefined {
  const siblings = node.parent?.children ?? [];
  let at = (step > 0 ? siblings.lastIndexOf(node) : siblings.indexOf(node)) + step;
  while (siblings[at]?.isComment) at += step;
  return siblings[at];
}

export const previousToken = (node: SyntaxNode): SyntaxNode | undefined => nextToken(node, -1);

/** True for a comma with only a closing bracket, or nothing, after it in its parent. */
export function isTrailingComma(token: SyntaxNode, parent: SyntaxNode): boolean {
  if (token.type !== ',') return false;
  let at = parent.children.length - 1;
  const skipComments = (): void => {
    while (parent.children[at]?.isComment) at--;
  };
  skipComments();
  if (/^[)\]}>]$/.test(parent.children[at]?.type ?? '')) at--;
  skipComments();
  return parent.children[at] === token;
}

export function findAncestor(
  node: SyntaxNode,
  accept: (ancestor: SyntaxNode) => boolean,
): SyntaxNode | undefined {
  for (let at = node.parent; at; at = at.parent) if (accept(at)) return at;
  return undefined;
}

export function holds(node: SyntaxNode, accept: (part: SyntaxNode) => boolean): boolean {
  return accept(node) || node.children.some((child) => holds(child, accept));
}

/** Calls `visit` with each two neighbouring tokens that have a line break between them. */
export function findAtLineBreak(
  root: SyntaxNode,
  isAtom: (node: SyntaxNode) => boolean,
  accept: (previous: SyntaxNode, next: SyntaxNode) => boolean,
): number | undefined {
  const { text } = root.source;
  let previous: SyntaxNode | undefined;
  let lineEnd = -1;
  let found: number | undefined;
  root.walk((node) => {
    if (found !== undefined || (node.isNamed && (node.isComment || node.type === 'line_continuation')))
      return false;
    if (node.children.length > 0 && !isAtom(node)) return true;
    if (node.startIndex === node.endIndex || node.type === '\n') return false;
    if (previous && lineEnd < node.startIndex && accept(previous, node)) found = node.startIndex;
    previous = node;
    if (lineEnd < node.endIndex) lineEnd = text.indexOf('\n', node.endIndex) >>> 0;
    return false;
  });
  return found;
}

/**
 * True if the grammar has bound the operators in or around these brackets as the language does not. Without the
 * brackets, the same wrong tree could stand for another expression.
 */
export function isNearMisreading(
  brackets: SyntaxNode,
  isOperation: (node: SyntaxNode) => boolean,
  isMisread: (node: SyntaxNode) => boolean,
): boolean {
  const holdsMisreading = (node: SyntaxNode): boolean =>
    isOperation(node) && (isMisread(node) || node.children.some(holdsMisreading));
  let top = brackets;
  while (top.parent?.type === brackets.type) top = top.parent;
  if (!top.parent || !isOperation(top.parent)) return false;
  while (top.parent && isOperation(top.parent)) top = top.parent;
  return holdsMisreading(top) || brackets.children.some(holdsMisreading);
}

/**
 * The inside of brackets that make no difference. `rank` says how tightly an expression binds, and `required`
 * how tightly one must to stand bare where `outer` does. The grammars' own precedence is not relied on.
 */
export function findBracketed(
  node: SyntaxNode,
  rank: (expression: SyntaxNode) => number,
  required: (outer: SyntaxNode, parent: SyntaxNode, inside: SyntaxNode) => number,
): SyntaxNode | undefined {
  const [inside, extra] = node.namedChildren;
  if (!inside || extra) return undefined;
  if (inside.type === node.type) return inside;
  let outer = node;
  while (outer.parent?.type === node.type) outer = outer.parent;
  return outer.parent && rank(inside) >= required(outer, outer.parent, inside) ? inside : undefined;
}

/** Ranks from `lowest` up, one for each group of operators. */
export function rankOperators(lowest: number, ...groups: string[]): Map<string, number> {
  return new Map(
    groups.flatMap((group, at) => group.split(' ').map((operator) => [operator, lowest + at] as const)),
  );
}
