import {
  findAncestor,
  tabulateMembers,
  words,
  type EquivalenceRules,
  type NamingRules,
} from '../equivalence-rules.ts';
import type { SyntaxNode } from '../syntax.ts';
import { INERT_DECORATOR } from './effects.ts';
import { form } from './form.ts';
import { layout } from './layout.ts';

function findSubject(token: SyntaxNode): SyntaxNode | 'own class' | undefined {
  const { parent } = token;
  if (parent?.type === 'function_definition') return 'own class';
  if (parent?.type === 'call')
    return /^(\w+attr|dir|vars)$/.test(token.text)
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

/** An exception's `repr` has its class's name, and so has the text of an object that does not describe itself. */
function describePrinters({ text: name }: SyntaxNode, family: string): RegExp | undefined {
  if (/\bclass \w+\([^)]*(Error|Exception)\b/.test(family))
    return /\brepr\(|!r\}|%r|\bprint\([[({]|\b(print|format)_exc/g;
  if (/\bdef __repr__\b/.test(family)) return undefined;
  const show = /\bdef __str__\b/.test(family)
    ? String.raw`\brepr\(`
    : String.raw`(?:\b(?:print|str|repr)\(|\{)`;
  const made = String.raw`${name}\([^()]*\)`;
  return new RegExp(
    String.raw`${show}\[?\s*${made}\s*[,)}\]]|\b(\w+) = ${made}(?!\.)(?=[^]*?${show}\[?\1[,)}!\]])`,
    'g',
  );
}

const naming: NamingRules = {
  dynamic: true,
  keywords: true,
  findSubject,
  isPlainUse,
  describePrinters,
  keys: {
    isKey: ({ field, parent }) =>
      (field === 'key' && parent?.type === 'pair') ||
      (field === 'subscript' &&
        parent?.firstNamedChild?.type === 'identifier' &&
        /^[a-z_]/.test(parent.text)),
    lookups:
      /\b__(dict|import|getattr|getattribute|globals)__\b|\b(\w+attr|vars|globals|locals|dir|exec|eval|type|new_class)\(|\b(importlib|inspect|operator|runpy|mock|\w*Namespace|f_globals|sys\.modules)\b|[(,]\s*\*\*/g,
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
  inertDecorator: new RegExp(INERT_DECORATOR.source.replace('|dataclass|unique', '')),
  inertBase: /^(object|abc\.ABC|typing\.(Generic|Protocol)|\w*(Exception|Error))$/,
  inertModule:
    /^(__future__|abc|dataclasses|enum|functools|itertools|json|math|operator|string|sys|time|typing|copy)$/,
  reflection: {
    scope:
      /(?<![\w.])(locals\(|globals\(|eval\(|exec\(|(vars|dir)\(\s*\))|\bf_(locals|globals)\b|\bsys\.modules\[__name__\]|\bco_varnames\b|\b__globals__\b/g,
    members:
      /(?<![\w.])((get|has|set|del)attr\((?![^,()]*(\([^()]*\))?,\s*(["'])\w+\4\s*[,)])|(dir\(|vars\((?!self\)))\s*\w|eval\(|exec\()|\b(getmembers|attrgetter|methodcaller|__getattribute__|__getattr__)\b|(?<!\bself\.)\b__dict__\b/g,
    className:
      /(?<=\)|__class__|cls|\])\.__(qual)?name__\b|\bpickle\.loads?\(|\b(print|str|repr)\(\s*type\(|\{type\(\w+\)(![rs])?\}|\.__(class|mro|bases)__\s*[)}]|\b__(subclasses|init_subclass|mro|bases)__\b/g,
    functionName: /\.__(qual)?name__\b/g,
    parameterName: /\b(signature|getfullargspec|get_type_hints|__annotations__|__kwdefaults__)\b/g,
    stack: /\binspect\.stack\(|\bco_(qual)?name\b|\b(extract|format|print)_stack\(|%\(funcName\)/g,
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
  spreadsKeywords: (callee) =>
    Boolean(
      findAncestor(callee, ({ type }) => type === 'call')
        ?.childForFieldName('arguments')
        ?.childOfType('dictionary_splat'),
    ),
};

export const python: EquivalenceRules = { form, layout, naming };
