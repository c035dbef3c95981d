import { EventEmitter } from 'node:events';
import {
  findAncestor,
  words,
  type EquivalenceRules,
  type Lookup,
  type NamingRules,
} from '../equivalence-rules.ts';
import type { SyntaxNode } from '../syntax.ts';
import { form } from './form.ts';
import { layout } from './layout.ts';
import { passing } from './passing.ts';

const BUILT_IN = [
  Object,
  Array,
  String,
  Number,
  Map,
  Set,
  Promise,
  RegExp,
  Date,
  Function,
  Error,
  Uint8Array,
  URL,
  URLSearchParams,
  EventTarget,
];
const PRINTS = /^(console\.\w+|log(ger)?\.\w+|(describe|it|test|suite)(\.\w+)?)$/;

const isPrinting = (node: SyntaxNode): boolean =>
  node.type === 'call_expression' && PRINTS.test(node.childForFieldName('function')?.text ?? '');

const escapeName = (name: string): string => name.replaceAll('$', '\\$');

const isLogged = (variable: string, text: string): boolean =>
  new RegExp(`console\\.\\w+\\((.*, *)?${variable} *[,)]`).test(text);

/** The name of the function whose result this expression is. */
function findReturner(expression: SyntaxNode): string | undefined {
  if (expression.parent?.type !== 'return_statement' && expression.field !== 'body') return undefined;
  const owner = findAncestor(expression, ({ type }) => /function|^method_definition$/.test(type));
  const name = (owner?.childForFieldName('name') ?? owner?.parent?.childForFieldName('name'))?.text;
  return name && /^[\w$]+$/.test(name) ? name : undefined;
}

/** True if the value of this expression is printed whole: directly, or through a variable of its file. */
function isShown(expression: SyntaxNode): boolean {
  const { parent, source } = expression;
  const list =
    parent?.type === 'arguments' &&
    /^(\w+)\.(push|add|set)$/.exec(parent.parent?.firstNamedChild?.text ?? '')?.[1];
  if (list) return isLogged(list, source.text);
  if (parent?.type === 'arguments')
    return /^(console\.\w+|String|(util\.)?inspect)$/.test(parent.parent?.firstNamedChild?.text ?? '');
  if (parent && /^(array|pair|object)$/.test(parent.type)) return isShown(parent);
  const variable =
    parent?.type === 'variable_declarator' && expression.field === 'value' && parent.firstNamedChild;
  if (!variable || !/^\w+$/.test(variable.text)) return false;
  return isLogged(variable.text, source.text);
}

/** The console shows an object's class: that of a caught error, or of what a function of the class's file makes. */
function describePrinters({ text: name, parent, source }: SyntaxNode): RegExp | undefined {
  const shown = String.raw`\bconsole\.\w+\((?:[^()\n]*, *)?`;
  let root = parent;
  while (root?.parent) root = root.parent;
  const makers = [...source.text.matchAll(new RegExp(String.raw`\bnew ${escapeName(name)}\b`, 'g'))].flatMap(
    ({ index }) => {
      const creation = root?.descendantForIndex(index).parent;
      return (creation && findReturner(creation)) ?? [];
    },
  );
  const call = String.raw`[\w$.]*\b(?:${makers.map(escapeName).join('|')})\((?:[^()]|\([^()]*\))*\)`;
  const patterns = [
    parent?.childOfType('class_heritage') &&
      String.raw`\bcatch\s*\((?<error>\w+)[^)]*\)(?=[^]{0,400}?${shown}\k<error> *[,)])`,
    makers.length > 0 &&
      String.raw`${shown}${call} *[,)]|\b(?<made>\w+) = ${call}(?!\.)(?=[^]*?${shown}\k<made> *[,)])`,
  ].filter(Boolean);
  return patterns.length > 0 ? new RegExp(patterns.join('|'), 'g') : undefined;
}

function readLookup(token: SyntaxNode, { parent: method }: SyntaxNode): Lookup | undefined {
  // To copy data onto an object runs its setters.
  if (token.text === 'assign' && !method?.childOfType('set') && !method?.childOfType('get')) return undefined;
  const item = token.type === '[' && token.parent ? passing.readItem(token.parent) : undefined;
  if (item) return { subject: item.of, key: item.key };
  const call = findAncestor(token, ({ type }) => /^(call|new)_expression$/.test(type));
  const [subject, key] = (call && passing.readCall(call)?.arguments.map(({ value }) => value)) ?? [];
  if (token.type === '[' || token.text === 'eval') return {};
  return /^(get|has|spyOn|stub|spy|method|getOwnPropertyDescriptor)$/.test(token.text)
    ? { subject, key }
    : { subject };
}

const naming: NamingRules = {
  dynamic: true,
  readLookup,
  // What a test runner hands out is its matchers, its spies and the context of a test.
  couldHandOut: (module, member) =>
    !/^(vitest|@jest\/globals|node:test|bun:test)$/.test(module) ||
    /^(to|mock|get|with|reset|restore|use|run|advance|clear|set|on|call)([A-Z]|$)|^(not|resolves|rejects|calls|results|skip|todo|only|each|test|plan|diagnostic|before\w*|after\w*|expect|signal|assert|fn|method|tick|enable|task)$/.test(
      member,
    ),
  describeShowing: () => ({ by: /^console\.|inspect$|^(util\.)?format$/ }),
  findSubject(token) {
    if (token.type === 'this' || token.type === 'new' || /^this\.constructor$/.test(token.parent?.text ?? ''))
      return 'own class';
    if (token.text === 'constructor') return token.parent?.childForFieldName('object') ?? undefined;
    return token.parent?.type === 'subscript_expression' && token.field === 'object' ? token : undefined;
  },
  describePrinters,
  isCallback: ({ parent }) =>
    parent?.type === 'arguments' &&
    /\.(map|flatMap|filter|forEach|reduce|sort|toSorted|find|findIndex|some|every|then|catch|use|get|post|put|patch|delete|on|once|addEventListener)$|^set(Timeout|Interval)$/.test(
      parent.parent?.firstNamedChild?.text ?? '',
    ),
  libraryMembers: new Map(
    ['events', 'node:events', 'events.EventEmitter', 'events.default'].map((name) => [
      name,
      new Set([EventEmitter, EventEmitter.prototype].flatMap((holder) => Object.getOwnPropertyNames(holder))),
    ]),
  ),
  isPlainUse({ parent, field }) {
    if (field === 'object')
      return !/^(bind|prototype)$/.test(parent?.childForFieldName('property')?.text ?? '');
    return (
      /^(class_heritage|extends_clause|jsx_closing_element|type_query)$/.test(parent?.type ?? '') ||
      parent?.childOfType('instanceof') !== null
    );
  },
  reserved: words(`
    arguments await break case catch class const continue debugger default delete do else enum eval export extends false
    finally for function if implements import in instanceof interface let new null package private protected public return
    static super switch this throw true try typeof undefined var void while with yield`),
  readConvention: (name) =>
    /^(constructor|arguments|eval|undefined|exports|module|require|__proto__|getServerSideProps|getStatic(Props|Paths)|generate(Metadata|StaticParams)|GET|POST|PUT|PATCH|DELETE|\w+Callback$)$/.test(
      name,
    )
      ? name
      : undefined,
  builtinMembers: new Set(
    BUILT_IN.flatMap((type) =>
      [type, type.prototype].flatMap((holder) => Object.getOwnPropertyNames(holder)),
    ),
  ),
  protocolMembers: words(
    'then toString toJSON valueOf toLocaleString next return throw handleEvent length name message inspect',
  ),
  inertDecorator: /^$/,
  inertBase: /^(\w*Error|Object)$/,
  inertModule: /^(node:)?(assert|path|util)(\/\w+)?$/,
  reflection: {
    scope:
      /(?<![\w.$])(eval\s*\(|with\s*\([^)]*\)\s*[{\w]|(globalThis|window|global|self|exports)\[)|\bnew Function\(|(?<=\b(keys|entries|values)\(|\bin )(module\.)?exports\b(?!\.)/g,
    members:
      /(?<=\bthis)\[|(?<=[\w)]|\?\.)\[(?=[^\]\n]*[a-zA-Z_`'"][^\]\n]*\](\?\.|!)?(\(|\.(call|apply|bind)\()|`|['"][^\]\n]*\+)|\[(?<=\b(?<found>\w+) = [\w.?]+\[)(?=[^\]\n]+\][^]{0,300}?\b\k<found>(\?\.)?(\(|\.(call|apply|bind)\())|\[(?<=\btypeof [\w.()]+\[)(?=[^\]\n]+\] *[=!]==? *['"]function|[^\]\n]+\]\))|\[(?<=\bReflect\.apply\([\w.]+\[)|(?<=\bObject\.)assign\(|\b(getOwnPropertyNames|getOwnPropertyDescriptors?|spyOn|new Proxy)\(|(?<=\bReflect\.)(get|has|ownKeys)\(|(?<=\bsinon\.)(stub|spy)\(|(?<![\w.$])eval\(/g,
    mixins: /\bObject\.(assign|defineProperties|setPrototypeOf)\(\s*(this\b|\w+\.prototype\b|new )/g,
    nameRead:
      /(?<=\b(constructor|new\.target|f|fn|func|cb|callback|callee|handler|cls|klass|ctor|Class|Type|component|Component))\??\.name\b/g,
    anyName: /(?<!\bthis)\??\.name\b(?!\s*=[^=])|\{\s*name\s*\}\s*(=|\))/g,
    fieldListing:
      /\bObject\.(values|entries)\(|\bReflect\.get\(|\bfor \((const|let|var) \w+ in\b|\w\[['"a-zA-Z]/g,
    typeListing: /\bgetPrototypeOf\(|\b(__proto__|getMetadata)\b/g,
    console: /(?<![\w.])console\b(?!\.(time|count|clear|groupEnd))|\binspect(?=\()|(?<=\butil\.)format\(/g,
    callbackListing: /\.((rawL|l)isteners\(|_?router\.stack\b|route\.stack\b)/g,
    interceptor: /\bnew Proxy\(/g,
    stack: /\bError\([^()]*\)\)?\.stack\b|\.stack\??\.(split|match)\(/g,
    functionSource: /\b\w+(?=\.toString\(\))|(?<=\bString\(|\$\{)\w+(?=[)}])/g,
    source: /\bcallee\.toString\(|\bError\(\)\.stack\b/g,
  },
  findExposure(token, kind) {
    const { parent } = token;
    if (kind !== 'function' && kind !== 'class' && kind !== 'method') return undefined;
    const value = token.field === 'property' && parent ? parent : token;
    const member = value.field === 'object' ? value.parent?.childForFieldName('property')?.text : undefined;
    if (member === 'name' || member === 'toString') return `its ${member} is read`;
    const isWhole = isShown(value) || (parent?.type === 'new_expression' && isShown(parent));
    return isWhole || value.parent?.type === 'template_substitution'
      ? 'it is printed with its name'
      : undefined;
  },
  isString: ({ type }) => type === 'string' || type === 'template_string',
  isPrinting: (node) => isPrinting(node) || node.type === 'jsx_text',
  isRaising: ({ type }) => type === 'throw_statement',
};

export const javascript: EquivalenceRules = { form, layout, naming, passing };
