/** What a function of the standard library does with functions and with the containers that hold them. */
export type FunctionModel =
  /** Calls nothing that it is given. */
  | 'inert'
  | 'identity'
  /** A new container with the elements of its arguments. */
  | ('list' | 'map')
  /** A list of its arguments. */
  | 'listOf'
  | ('element' | 'enumerate' | 'zip' | 'entries' | 'append' | 'assign' | 'inherit' | 'create')
  /** Calls its function on the elements of the other arguments, and lists the results or those elements. */
  | ('transform' | 'select')
  | ('partial' | 'getAttribute' | 'setAttribute' | 'classOf' | 'cast')
  /** Gives an object a property, or several, from descriptors. */
  | ('define' | 'defineAll')
  /** Calls its function later, with the arguments after the delay. */
  | 'schedule'
  | ('promise' | 'reject' | 'all' | 'allSettled');

/** The same for a method of a built-in container. */
export type MethodModel =
  | ('add' | 'addAll' | 'put' | 'merge' | 'get' | 'element' | 'same' | 'values' | 'entries' | 'enumerate')
  | ('transform' | 'select' | 'find' | 'reduce' | 'step' | 'slice')
  | ('concatenate' | 'flatten' | 'transformFlat' | 'send');

/** How calls work in a language, beyond what the IR says. */
export interface CallRules {
  /** Declared types are binding, so they stand in for the objects that flow through parameters and fields. */
  isNominal?: true;
  /** The first parameter of a method is its receiver. */
  hasExplicitSelf?: true;
  /** Functions are objects and constructors, and a module is the object that it exports. */
  hasPrototypes?: true;
  /** Methods of one name are told apart by their number of parameters, and a lambda answers to any name. */
  hasOverloads?: true;
  /** A type implements every interface whose methods it has. */
  hasStructuralInterfaces?: true;
  /** A field and a method may share a name. */
  hasMethodSpace?: true;
  /** `replace`: the name is bound to what the decorator returns. `observe`: it is only called. */
  decorators?: 'replace' | 'observe';
  /** A test framework fills a test's parameters from the functions of those names that carry a decorator. */
  fixtures?: { decorator: RegExp; test: RegExp; sharedFile: string };
  /** The name of the class that the code is in. */
  ownTypeName?: string;
  /** Methods that the language calls by itself, by occasion, by operator, or by built-in function as `len()`. */
  hooks: Partial<Record<string, string>>;
  /** By dotted name. */
  functions: Map<string, FunctionModel>;
  methods: Map<string, MethodModel>;
  /** Generic types that stand for their first argument. */
  wrappers: Set<string>;
  /** Methods of those wrappers that give what is wrapped, and those that pass it to a function. A promise's are apart. */
  unwrappers: Set<string>;
  continuations: Set<string>;
  /** Methods of built-in types, which are therefore never matched by name alone. */
  commonMethods: Set<string>;
}

export const words = (text = ''): Set<string> => new Set(text.split(/\s+/).filter(Boolean));

/** Turns `{model: 'name other'}` into a map from each name to its model. */
export function tabulate<Model extends string>(table: Partial<Record<Model, string>>): Map<string, Model> {
  const rows = Object.entries(table) as [Model, string][];
  return new Map(rows.flatMap(([model, names]) => [...words(names)].map((name) => [name, model] as const)));
}
