import {
  findAncestor,
  tabulateMembers,
  words,
  type EquivalenceRules,
  type Lookup,
  type NamingRules,
  type Showing,
} from '../equivalence-rules.ts';
import type { SyntaxNode } from '../syntax.ts';
import { INERT_DECORATOR } from './effects.ts';
import { form } from './form.ts';
import { layout } from './layout.ts';
import library from './library-members.json' with { type: 'json' };
import { passing } from './passing.ts';

function findSubject(token: SyntaxNode): SyntaxNode | 'own class' | undefined {
  if (token.text === '__qualname__') return 'own class';
  return token.text === '__annotations__' ? undefined : findOperand(token);
}

function findOperand(token: SyntaxNode): SyntaxNode | 'own class' | undefined {
  const { parent } = token;
  if (parent?.type === 'function_definition') return 'own class';
  if (parent?.type === 'call')
    return /^(\w+attr|dir|vars|type)$/.test(token.text)
      ? (parent.lastNamedChild?.firstNamedChild ?? undefined)
      : undefined;
  const owner = parent?.type === 'attribute' ? parent.firstNamedChild : undefined;
  const subject = /^type\(\w+\)$/.test(owner?.text ?? '')
    ? owner?.lastNamedChild?.firstNamedChild
    : /^\w+\.__class__$/.test(owner?.text ?? '')
      ? owner?.firstNamedChild
      : owner;
  return subject ?? undefined;
}

function isPlainUse(token: SyntaxNode): boolean {
  let node = token;
  while (node.parent && (node.field === 'attribute' || /^(tuple|as_pattern)$/.test(node.parent.type)))
    node = node.parent;
  const { parent, field } = node;
  if (field === 'object') return !parent?.lastNamedChild?.text.startsWith('__');
  if (parent?.field === 'superclasses' || findAncestor(token, ({ type }) => type === 'type')) return true;
  return (
    /^(except_clause|raise_statement|decorator)$/.test(parent?.type ?? '') ||
    /^(isinstance|issubclass|super)\(/.test(parent?.parent?.text.slice(0, 12) ?? '')
  );
}

/** `__getattr__` often only asks another object for the same name, which some expression has already spelt. */
function isForwarded(key: SyntaxNode): boolean {
  const owner = findAncestor(key, ({ type }) => type === 'function_definition');
  const parameter = owner?.childForFieldName('parameters')?.namedChildren[1]?.text.split(':')[0];
  const isReassigned = new RegExp(String.raw`\b${key.text.replace(/\W/g, '')} *[+:]?= `).test(
    owner?.text ?? '',
  );
  return (
    /^__(get|set|del)attr__$/.test(owner?.childForFieldName('name')?.text ?? '') &&
    parameter === key.text &&
    !isReassigned
  );
}

function readLookup(token: SyntaxNode): Lookup | undefined {
  const { parent, text } = token;
  // It is asked only for what the class does not have.
  if (text === '__getattr__') return undefined;
  if (parent?.type === 'function_definition') return { subject: 'own class' };
  // What is put in the table of an instance hides the methods of its class.
  if (text === '__dict__' && parent?.parent?.text.endsWith('.update'))
    return { subject: parent.firstNamedChild ?? undefined };
  if (text === '__dict__')
    return { subject: parent?.firstNamedChild ?? undefined, needsClass: true, table: parent ?? undefined };
  return readLookupCall(token);
}

function readLookupCall(token: SyntaxNode): Lookup | undefined {
  const { text } = token;
  const callee = passing.findExpression(token);
  const call = callee.field === 'function' && callee.parent ? passing.readCall(callee.parent) : undefined;
  const [first, second] = call?.arguments.map(({ value, spread }) => (spread ? undefined : value)) ?? [];
  if (/^(attrgetter|methodcaller)$/.test(text)) return text === 'attrgetter' && second ? {} : { key: first };
  if (text === 'vars') return { subject: first, needsClass: true, table: call?.node };
  if (/^(dir|getmembers)$/.test(text)) return { subject: first };
  if (!/^(\w+attr|object)$/.test(text)) return {};
  return second && isForwarded(second) ? undefined : { subject: first, key: second };
}

const REPR = /^repr$|pprint|pformat|!r[}:]|=\}|%r/;

/** An exception's `repr` has its class's name, and so has the text of an object that does not describe itself. */
function describeShowing(_declaration: SyntaxNode, lineage: string, bases: string[]): Showing {
  const inherits = (pattern: RegExp): boolean => bases.some((base) => pattern.test(base));
  const isEnumeration = inherits(/^enum\./);
  const isMeant = isEnumeration || inherits(/\.NamedTuple$/) || /^\s*@(\w+\.)?dataclass\b/m.test(lineage);
  const isError = inherits(/(Error|Exception|Warning)$/);
  const hasOwn = /\bdef __repr__\b/.test(lineage) && !lineage.includes('.__repr__(');
  if (inherits(/\.TypedDict$/) || (hasOwn && !isMeant)) return {};
  return {
    by: (isError || /\bdef __str__\b/.test(lineage)) && !isMeant ? REPR : /^/,
    isMeant,
    isEnumeration,
  };
}

/** A raised exception can be caught anywhere. */
const describePrinters = (_declaration: SyntaxNode, family: string): RegExp | undefined =>
  /\bclass \w+\([^)]*(Error|Exception|Warning)\b/.test(family)
    ? /\brepr\(|!r\}|%r|\bprint\([[({]|\b(print|format)_exc|\bexc_info\(\)|\breturn_exceptions\b|\bdef __a?exit__\(self, (\w+)(?=[^]{0,400}?(\bprint\(.*\b\2\b|\{\2\}))/g
    : undefined;

const naming: NamingRules = {
  dynamic: true,
  keywords: true,
  findSubject,
  isPlainUse,
  describePrinters,
  describeShowing,
  readLookup,
  keys: {
    isKey: ({ field, parent }) =>
      (field === 'key' && parent?.type === 'pair') ||
      (field === 'subscript' &&
        parent?.firstNamedChild?.type === 'identifier' &&
        /^[a-z_]/.test(parent.text)),
    lookups:
      /\b__(dict|import|getattr|getattribute|globals)__\b|\b(\w+attr|vars|globals|locals|dir|exec|eval|type|new_class)\(|\b(importlib|inspect|operator|runpy|mock|\w*Namespace|f_globals|sys\.modules)\b|[(,]\s*\*\*/g,
  },
  couldHandOut(module, member) {
    const spells = (list: string, word: string): boolean => ` ${list} `.includes(` ${word} `);
    const isPrivate =
      member.startsWith('_') && !/^_(asdict|replace|make|fields|field_defaults)$/.test(member);
    return (
      !spells(library.modules, module) ||
      !(isPrivate || /^[a-z]/.test(member)) ||
      spells(library.members, member)
    );
  },
  libraryMembers: tabulateMembers(
    ['enum.Enum enum.IntEnum enum.Flag enum.IntFlag', 'name value'],
    ['typing.NamedTuple', 'count index _asdict _replace _make _fields _field_defaults'],
    [
      'collections',
      `appendleft popleft extendleft rotate reverse maxlen most_common elements subtract total move_to_end default_factory
       maps new_child parents data _asdict _replace _make _fields _field_defaults`,
    ],
    [
      'queue',
      'put put_nowait get get_nowait qsize empty full task_done join maxsize mutex queue not_empty not_full all_tasks_done unfinished_tasks shutdown',
    ],
    [
      'logging',
      `acquire addFilter addHandler addLevelName append args asctime asctime_format asctime_search atexit basicConfig
       callHandlers captureWarnings close collections converter createLock created critical currentframe datefmt
       debug default_format default_msec_format default_time_format disable disabled emit emittedNoHandlerWarning
       error exc_info exc_text exception extra fatal field_spec filename filter filters findCaller flush fmt_spec
       format formatException formatFooter formatHeader formatMessage formatStack formatTime formatter funcName
       getChild getEffectiveLevel getLevelName getLevelNamesMapping getLogRecordFactory getLogger getLoggerClass
       getMessage get_name handle handleError handlers hasHandlers info io isEnabledFor lastResort level levelname
       levelno lineno lock log logMultiprocessing logProcesses logRecordFactory logThreads logger loggerClass
       loggerDict makeLogRecord makeRecord manager message module msecs msg name os parent pathname process
       processName propagate raiseExceptions re relativeCreated release removeFilter removeHandler root setFormatter
       setLevel setLogRecordFactory setLoggerClass setStream set_name shutdown stack_info stream sys terminator
       thread threadName threading time traceback usesTime validate validation_pattern warn warning warnings weakref`,
    ],
    [
      're',
      `match fullmatch search findall finditer sub subn scanner scan pattern flags groups groupindex group groupdict
       expand end span pos endpos lastindex lastgroup re string regs msg lineno colno`,
    ],
  ),
  reserved: words(`
    False None True __debug__ and as assert async await break class continue def del elif else except finally for from
    global if import in is lambda nonlocal not or pass raise return try while with yield`),
  readConvention(name, isMember) {
    if (/^__\w+__$|^_\w+_$/.test(name)) return name;
    if (name.startsWith('__')) return 'name mangling';
    if (/^(test|Test)/.test(name)) return 'test discovery';
    const isHook =
      /^(pytest_|(set[uU]p|tear[dD]own)|load_tests$|pytestmark$)/.test(name) ||
      (isMember && /^(visit_|do_)/.test(name));
    return isHook ? name : undefined;
  },
  builtinMembers: words(`
    add append args as_integer_ratio bit_count bit_length capitalize casefold center clear conjugate copy count decode
    denominator difference difference_update discard encode endswith expandtabs extend find format format_map fromhex
    fromkeys get hex imag index insert intersection intersection_update is_integer isalnum isalpha isascii isdecimal
    isdigit isdisjoint isidentifier islower isnumeric isprintable isspace issubset issuperset istitle isupper items join
    ljust lower lstrip name numerator partition pop popitem real remove removeprefix removesuffix replace reverse rfind
    rindex rjust rpartition rsplit rstrip setdefault sort split splitlines start startswith step stop strip swapcase
    symmetric_difference title to_bytes translate truncate union update upper values writelines zfill`),
  protocolMembers: words(
    'keys read readline readlines readinto write flush close aclose seek tell fileno send throw isatty',
  ),
  inertDecorator: new RegExp(
    // After any other name, `cache` and the like may be methods of the workspace's.
    String.raw`^(?=\w+(\(|$)|(functools|abc|t|typing\w*|contextlib|pytest|mark)\.|\w+\.([gs]etter|deleter))` +
      INERT_DECORATOR.source.replace('|dataclass|unique', ''),
  ),
  inertBase: /^(object|abc\.ABC|typing\.(Generic|Protocol)|\w*(Exception|Error))$/,
  namelessBase:
    /^(dict|list|tuple|str|int|float|io\.\w+|enum\.\w+|ctypes\.(Structure|Union)|collections\.(abc\.\w+|User\w+)|json\.JSON\w+|textwrap\.TextWrapper|contextlib\.\w+|typing(_extensions)?\.\w+|\w*Warning)$/,
  inertModule:
    /^(__future__|abc|dataclasses|enum|functools|itertools|json|math|operator|string|sys|time|typing(_extensions)?|copy)$/,
  reflection: {
    scope:
      /(?<![\w.])(locals\(|globals\(|eval\(|exec\(|(vars|dir)\(\s*\))|\bf_(locals|globals)\b|\b(sys\.)?modules\[__name__\]|(?<=\bimport )__main__\b|\bco_(varnames|freevars|cellvars)\b|\b__(globals|type_params)__\b/g,
    members:
      /(?<![\w.])((get|has|set|del)attr\((?![^,()]*(\([^()]*\))?,\s*(["'])\w+\4\s*[,)])|(dir\(|vars\((?!self\)))\s*\w|eval\(|exec\()|(?<=\bpatch\.)object\(|(?<=\bmonkeypatch\.)(set|del)attr\(|\b(getmembers|attrgetter|methodcaller)\(|\b(__getattribute__|__getattr__|__abstractmethods__|getattr_static)\b|(?<=\.)__dir__\(|(?<!\bself\.)\b__dict__\b|\b__dict__(?=\.update\()|(?<![\w.])(get|has)attr\b(?!\()/g,
    className:
      /\bpickle\.(load|dump)s?\(|(?<![\w.])__qualname__\b|\b__annotations__\b|\btype\((?=\w+\)\s*[,)])(?<=\b(print|str|repr|log\w*\.\w+)\(.*)|(?<=\b(print|str|repr)\(\s*)type\((?!\w+\)\.)|(?<=\{)type\(\w+\)(![rs])?\}|\.__class__\s*[,)}]|\b__(subclasses|init_subclass|mro|bases)__\b|\.mro\(\)/g,
    nameRead:
      /\.__(qual)?name__\b|\bgetattr\([^,()]*,\s*["']__(qual)?name__|["'][\w.]*__(qual)?name__(?<=\battrgetter\([^)]*)/g,
    fieldListing: /\b(getattr|vars|globals|getmembers|asdict|astuple|attrgetter)\(|\b__dict__\b/g,
    typeListing:
      /\b(get_type_hints|signature|fields|get_args|__annotations__|f_locals|exc_info|sys\.modules)\b/g,
    loaders: /\b(__subclasses__|import_module|__import__|get_objects|pickle\.loads?)\(|\bsys\.modules\[/g,
    interceptor:
      /(?<=^ +def )__getattr(ibute)?__\(self, (\w+)\b(?![^\n]*\n\s+return getattr\([^\n]*, \2\)\n)|\.(mock|method)_calls\b/gm,
    console: /(?<![\w.])print\(/g,
    caught: /(?<=\bas )(?<=\bexcept\b[^:]*)\w+(?=:)/g,
    parameterName:
      /\b(co_varnames|signature|getfullargspec|get_type_hints|__annotations__|__kwdefaults__)\b/g,
    stack:
      /\binspect\.stack\(|\bstack\(\)\[|\b(extract_tb|getframeinfo|getouterframes)\(|\bco_(qual)?name\b|\b(extract|format|print)_stack\(|%\(funcName\)|[{.]funcName\b/g,
    derivedFrom: (name) => new RegExp(name.startsWith('__') ? `\\b_\\w+${name}\\b` : `\\b_${name}__\\w`, 'g'),
    docstring: /\b__doc__\b/g,
    source:
      /\b(getsource(lines)?\(|currentframe\(\)\.(f_lineno|f_code)|_getframe\(\)\.(f_lineno|f_code)|stack\(\)\[0\]|open\(__file__)/g,
  },
  findExposure(token, kind) {
    const call = kind === 'class' || kind === 'function' ? token.parent?.parent : undefined;
    return call?.type === 'call' && token.field !== 'function' && /^(print|str|repr)\(/.test(call.text)
      ? `the ${kind} is printed`
      : undefined;
  },
  isString: ({ type }) => type === 'string',
  isPrinting: (node) =>
    node.type === 'call' &&
    /^(print|(_?log\w*|warnings)\.\w+|(\w+\.)?echo)$/i.test(node.childForFieldName('function')?.text ?? ''),
  isRaising: ({ type }) => type === 'raise_statement',
};

export const python: EquivalenceRules = { form, layout, naming, passing };
