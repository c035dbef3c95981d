/** What a top-level statement does when its module is loaded. */
import { findAncestor, words, type LoadEffect } from '../equivalence-rules.ts';
import type { ModuleHost } from '../language.ts';
import type { SyntaxNode } from '../syntax.ts';
import { isDocstring } from './form.ts';

export const STANDARD = words(`
  abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar cmath cmd code codecs collections
  colorsys concurrent configparser contextlib contextvars copy copyreg csv ctypes dataclasses datetime decimal difflib
  dis doctest email enum errno fcntl filecmp fileinput fnmatch fractions ftplib functools gc getopt getpass gettext glob
  graphlib gzip hashlib heapq hmac html http imaplib importlib inspect io ipaddress itertools json keyword linecache
  locale logging lzma marshal math mimetypes mmap multiprocessing numbers operator os pathlib pickle pkgutil platform
  plistlib posixpath pprint pty pwd queue random re reprlib resource runpy sched secrets select selectors shelve shlex
  shutil signal smtplib socket socketserver sqlite3 ssl stat statistics string struct subprocess sys sysconfig tarfile
  tempfile termios textwrap threading time timeit token tokenize tomllib traceback tty types typing unicodedata unittest
  urllib uuid warnings weakref xml zipfile zlib zoneinfo`);

export const INERT_DECORATOR =
  /^(\w+\.)?(staticmethod|classmethod|property|cached_property|abstractmethod|overload|override|final|wraps|lru_cache|cache|contextmanager|asynccontextmanager|total_ordering|runtime_checkable|dataclass|unique|mark\.\w+|setter|getter|deleter)(\(|$)/;
const PURE_CALL =
  /^(re\.compile|(logging\.)?getLogger|(\w+\.)?(TypeVar|ParamSpec|NewType|namedtuple|field|auto|Decimal|Fraction|timedelta|defaultdict|OrderedDict|Lock|RLock)|frozenset|set|dict|list|tuple|object|range|float|int|property)$/;
const CLASS_HOOKS = /__init_subclass__|__subclasses__|__set_name__|metaclass\s*=\s*(?!(abc\.)?ABCMeta)/;
export const MAIN_TEST = /^\(?\s*__name__\s*==\s*(["'])__main__\1\s*\)?$/;

const TRUSTED_PACKAGES = words('typing_extensions pytest attr attrs');
const BUILT_IN = words(
  'staticmethod classmethod property frozenset set dict list tuple object range float int',
);
const LIBRARY_CONSTANT =
  /^(math|re|string|typing|t|logging|errno|signal|stat|abc|cabc)\.|^os\.((path\.)?\w*sep|name|devnull)$|^sys\.(platform|maxsize|version_info)\b/;
const OPERATION =
  /^((binary|boolean|comparison|unary|not)_operator|conditional_expression|interpolation|dictionary_splat|argument_list)$/;

interface TopLevel {
  /** Each name that the file gives a value, and whether that comes from the language's library. */
  names: Map<string, boolean>;
  /** Those that are only ever one number or string. */
  constants: Set<string>;
}

const topLevels = new WeakMap<object, TopLevel>();

function readImports(statement: SyntaxNode, { names }: TopLevel): void {
  for (const item of statement.childrenForFieldName('name')) {
    const imported = item.childForFieldName('name') ?? item;
    const [module = ''] = (statement.childForFieldName('module_name') ?? imported).text.split('.');
    const [local = ''] = (item.childForFieldName('alias') ?? imported).text.split('.');
    names.set(local, (names.get(local) ?? true) && (STANDARD.has(module) || TRUSTED_PACKAGES.has(module)));
  }
}

function readTopLevel(node: SyntaxNode): TopLevel {
  const known = topLevels.get(node.source);
  if (known) return known;
  const top: TopLevel = { names: new Map(), constants: new Set() };
  const isConstant = (value: SyntaxNode): boolean =>
    /^(integer|float|true|false|none|string_\w+)$/.test(value.type) ||
    top.constants.has(value.text) ||
    (/^(string|\w+_operator|parenthesized_expression)$/.test(value.type) &&
      value.namedChildren.every(isConstant));
  (findAncestor(node, ({ parent }) => !parent) ?? node).walk((each) => {
    if (each.type.startsWith('import')) readImports(each, top);
    const isAssignment = each.type.endsWith('assignment');
    if (!isAssignment && !/^(function|class)_definition$/.test(each.type)) return true;
    const name = each.childForFieldName(isAssignment ? 'left' : 'name')?.text ?? '';
    const value = each.childForFieldName('right');
    if (value && !top.names.has(name) && isConstant(value)) top.constants.add(name);
    else top.constants.delete(name);
    top.names.set(name, false);
    return false;
  });
  if (/^\s+global /m.test(node.source.text)) top.constants.clear();
  topLevels.set(node.source, top);
  return top;
}

/** A project can have a `cache` or a `field` of its own, which may do anything. */
function isFromLibrary(use: SyntaxNode): boolean {
  const head = /\w+/.exec(use.text)?.[0] ?? '';
  return readTopLevel(use).names.get(head) ?? BUILT_IN.has(head);
}

export function isPure(node: SyntaxNode): boolean {
  if (node.type === 'lambda') return node.childForFieldName('parameters')?.children.every(isPure) ?? true;
  const callee = node.type === 'call' && node.childForFieldName('function');
  if (callee && !(PURE_CALL.test(callee.text) && isFromLibrary(callee))) return false;
  // Going through an iterator uses it up.
  if (/^(await|yield|named_expression|for_in_clause|list_splat)$/.test(node.type)) return false;
  if (
    node.type === 'argument_list' &&
    /^(frozenset|set|dict|list|tuple)\(\s*\w+\s*\)$/.test(node.parent?.text ?? '')
  )
    return false;
  return node.children.every(isPure);
}

const CLASS_HEADING = /^\s*class (\w+)(?:\[.*\])?\(([^:]*)\):|\b(\w+) as (\w+)|^(\w+) = ([\w.]+)$/gm;

/** The names of the classes that see their subclasses being made. `all` if that cannot be told. */
function listWatchfulClasses(host: ModuleHost): Set<string> | 'all' {
  const files = host.files().filter((file) => file.endsWith('.py'));
  const hooked = files.filter((file) => CLASS_HOOKS.test(host.text(file) ?? ''));
  if (hooked.some((file) => /__subclasses__|__set_name__/.test(host.text(file) ?? ''))) return 'all';
  const names = new Set(
    hooked.flatMap((file) =>
      (host.facts(file)?.definitions ?? [])
        .filter(
          ({ kind, start, end }) =>
            kind === 'class' && CLASS_HOOKS.test(host.text(file)?.slice(start, end) ?? ''),
        )
        .map(({ name }) => name),
    ),
  );
  const heirs = (names.size > 0 ? files : []).flatMap((file) => [
    ...(host.text(file)?.matchAll(CLASS_HEADING) ?? []),
  ]);
  for (const name of names)
    for (const [, heir, bases, original, alias, variable, value] of heirs)
      if ((bases ?? original ?? value)?.split(/\W+/).includes(name))
        names.add(heir ?? alias ?? variable ?? name);
  return names;
}

function isWatched(definition: SyntaxNode, host: ModuleHost): boolean {
  const bases = definition.childForFieldName('superclasses')?.text;
  if (!bases) return false;
  const watchful = host.remember('python watchful classes', () => listWatchfulClasses(host));
  return (
    watchful === 'all' || CLASS_HOOKS.test(bases) || bases.split(/\W+/).some((name) => watchful.has(name))
  );
}

/** Configuring the logs switches off the loggers that exist by then. */
const configuresLogging = (host: ModuleHost): boolean =>
  host.remember('python logging', () =>
    host.files().some((file) => /\b(dictConfig|fileConfig|setLoggerClass)\(/.test(host.text(file) ?? '')),
  );

export const hasInertDecorators = (node: SyntaxNode): boolean =>
  node.children.every(
    (child) =>
      child.type !== 'decorator' ||
      /^@\w+\.([gs]etter|deleter)\s*$/.test(child.text) ||
      (INERT_DECORATOR.test(child.text.slice(1).trim()) && isFromLibrary(child)),
  );

function onlyBinds(node: SyntaxNode, host: ModuleHost): boolean {
  const allBind = (parent: SyntaxNode): boolean =>
    parent.namedChildren.every((child) => onlyBinds(child, host));
  switch (node.type) {
    case 'decorated_definition':
      return hasInertDecorators(node) && onlyBinds(node.lastNamedChild ?? node, host);
    case 'function_definition':
      return node.children.every((child) => child.field === 'body' || isPure(child));
    case 'class_definition':
      return !isWatched(node, host) && allBind(node);
    case 'assignment':
      // Taking anything but a literal apart may use up an iterator.
      return (
        /^identifier |^pattern_list (expression_list|tuple|list)$/.test(
          `${node.firstNamedChild?.type} ${node.lastNamedChild?.type}`,
        ) && allBind(node)
      );
    case 'if_statement':
      return (
        /^(\w+\.)?TYPE_CHECKING$/.test(node.childForFieldName('condition')?.text ?? '') &&
        !node.childForFieldName('alternative')
      );
    case 'expression_statement':
      // A value that is thrown away was computed for its effect, as in `first >> second`.
      return (
        /^(assignment|string|concatenated_string|ellipsis)$/.test(node.firstNamedChild?.type ?? '') &&
        allBind(node)
      );
    case 'block':
      return allBind(node);
    default:
      return (
        /^(pass|type_alias)_statement$/.test(node.type) ||
        (!/statement$|assignment$/.test(node.type) && isPure(node))
      );
  }
}

function readsState(node: SyntaxNode): boolean {
  const isLater =
    node.type === 'lambda' || (node.field === 'body' && node.parent?.type === 'function_definition');
  if (
    isLater ||
    /^(type|decorator|if_statement)$/.test(node.type) ||
    node.field === 'superclasses' ||
    node.field === 'function'
  )
    return false;
  if (node.type === 'attribute' || node.type === 'subscript')
    return !(LIBRARY_CONSTANT.test(node.text) && isFromLibrary(node));
  // What is computed from a list or a mapping depends on what it holds by then.
  const isOperand =
    node.type === 'identifier' &&
    node.field !== 'name' &&
    findAncestor(node, ({ type }) => OPERATION.test(type) || type.endsWith('statement'))?.type.match(
      OPERATION,
    );
  if (!isOperand) return node.children.some(readsState);
  const { constants, names } = readTopLevel(node);
  return (
    !constants.has(node.text) &&
    (names.has(node.text) || !(BUILT_IN.has(node.text) || node.text === '__name__'))
  );
}

const isMainTest = (node: SyntaxNode): boolean =>
  node.type === 'if_statement' && MAIN_TEST.test(node.childForFieldName('condition')?.text ?? '');

export function readEffect(statement: SyntaxNode, host: ModuleHost): LoadEffect {
  const first = statement.firstNamedChild;
  if (statement.type === 'future_import_statement' || (first?.type === 'string' && isDocstring(first)))
    return 'preamble';
  if (isMainTest(statement) && !statement.childForFieldName('alternative')) return 'main';
  if (!onlyBinds(statement, host)) return 'runs';
  const makesLogger = first?.type === 'assignment' && first.text.includes('getLogger(');
  return readsState(statement) || (makesLogger && configuresLogging(host)) ? 'reads' : 'binds';
}
