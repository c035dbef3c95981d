import path from 'node:path';
import { holds, words, type LayoutRules, type LoadEffect } from '../equivalence-rules.ts';
import type { ModuleHost } from '../language.ts';
import type { SyntaxNode } from '../syntax.ts';
import { isDocstring } from './form.ts';

const STANDARD = words(`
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
const SEES_ITS_FILE = /^(__name__|__file__|__package__|__spec__|__doc__|__path__|__loader__|globals)$/;
const MAIN_TEST = /^\(?\s*__name__\s*==\s*(["'])__main__\1\s*\)?$/;

function isPure(node: SyntaxNode): boolean {
  if (node.type === 'lambda') return node.childForFieldName('parameters')?.children.every(isPure) ?? true;
  if (node.type === 'call' && !PURE_CALL.test(node.childForFieldName('function')?.text ?? '')) return false;
  // Going through an iterator uses it up.
  if (/^(await|yield|named_expression|for_in_clause|list_splat)$/.test(node.type)) return false;
  if (
    node.type === 'argument_list' &&
    /^(frozenset|set|dict|list|tuple)\(\s*\w+\s*\)$/.test(node.parent?.text ?? '')
  )
    return false;
  return node.children.every(isPure);
}

const hasClassHooks = (host: ModuleHost): boolean =>
  host.remember('python class hooks', () =>
    host.files().some((file) => file.endsWith('.py') && CLASS_HOOKS.test(host.text(file) ?? '')),
  );

const hasInertDecorators = (node: SyntaxNode): boolean =>
  node.children.every(
    (child) => child.type !== 'decorator' || INERT_DECORATOR.test(child.text.slice(1).trim()),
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
      return !(node.childForFieldName('superclasses') && hasClassHooks(host)) && allBind(node);
    case 'assignment':
      return /^(identifier|pattern_list)$/.test(node.firstNamedChild?.type ?? '') && allBind(node);
    case 'if_statement':
      return (
        /^(\w+\.)?TYPE_CHECKING$/.test(node.childForFieldName('condition')?.text ?? '') &&
        !node.childForFieldName('alternative')
      );
    case 'expression_statement':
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
    return !/^(math|re|string|typing|t|logging)\./.test(node.text);
  return node.children.some(readsState);
}

const isMainTest = (node: SyntaxNode): boolean =>
  node.type === 'if_statement' && MAIN_TEST.test(node.childForFieldName('condition')?.text ?? '');

function readEffect(statement: SyntaxNode, host: ModuleHost): LoadEffect {
  const first = statement.firstNamedChild;
  if (statement.type === 'future_import_statement' || (first?.type === 'string' && isDocstring(first)))
    return 'preamble';
  if (isMainTest(statement) && !statement.childForFieldName('alternative')) return 'main';
  if (!onlyBinds(statement, host)) return 'runs';
  return readsState(statement) ? 'reads' : 'binds';
}

/** The names that run when a class's body does: all but those in the bodies of its methods. */
function listEagerNames(node: SyntaxNode): string[] {
  if (node.type === 'identifier')
    return node.parent?.type.includes('parameter') && node.field !== 'value' ? [] : [node.text];
  return node.children.flatMap((child) =>
    child.field === 'body' && node.type === 'function_definition' ? [] : listEagerNames(child),
  );
}

const movableMethods = new WeakMap<SyntaxNode, Set<SyntaxNode>>();

/** A method can move if nothing else in the class's body names it, and it names nothing else there. */
function findMovableMethods(body: SyntaxNode): Set<SyntaxNode> {
  const members = body.namedChildren.map((node) => {
    const definition = node.childForFieldName('definition') ?? node;
    const name = (definition.childForFieldName('name') ?? node.firstNamedChild?.childForFieldName('left'))
      ?.text;
    return { node, definition, name, eager: listEagerNames(node) };
  });
  const declared = new Set(members.map(({ name }) => name));
  const counts = new Map<string, number>();
  for (const name of members.flatMap(({ eager }) => eager)) counts.set(name, (counts.get(name) ?? 0) + 1);
  const movable = members.filter(
    ({ node, definition, name = '', eager }) =>
      definition.type === 'function_definition' &&
      hasInertDecorators(node) &&
      definition.children.every((child) => child.field === 'body' || isPure(child)) &&
      counts.get(name) === 1 &&
      eager.every((used) => used === name || !declared.has(used)),
  );
  return new Set(movable.map(({ node }) => node));
}

function mayReorder(node: SyntaxNode): boolean {
  const body = node.parent;
  if (body?.parent?.type !== 'class_definition') return false;
  const seesOrder = (): boolean =>
    /__dict__|\bvars\(|metaclass\s*=\s*(?!(abc\.)?ABCMeta)/.test(body.source.text);
  if (!movableMethods.has(body)) movableMethods.set(body, seesOrder() ? new Set() : findMovableMethods(body));
  return movableMethods.get(body)?.has(node) ?? false;
}

function listEnclosing(file: string, host: ModuleHost): string[] {
  const folder = path.dirname(file);
  const own = path.join(path.basename(file) === '__init__.py' ? path.dirname(folder) : folder, '__init__.py');
  return own !== file && host.has(own) ? [...listEnclosing(own, host), own] : [];
}

export const layout: LayoutRules = {
  initialisation: 'source',
  readEffect,
  mayReorder,
  listEnclosing,
  readLinkage(statement) {
    if (statement.type !== 'import_statement' && statement.type !== 'import_from_statement') return undefined;
    const specifiers = statement.namedChildren.filter(
      ({ field, type }) => field !== 'module_name' && type !== 'line_continuation',
    );
    return { specifiers, visible: true };
  },
  describeSetting(statement, { path: file, root }) {
    const isLocated = (node: SyntaxNode): boolean =>
      node.type === 'identifier' &&
      SEES_ITS_FILE.test(node.text) &&
      node.field !== 'attribute' &&
      !MAIN_TEST.test(node.parent?.text ?? '');
    const futures = root.children.filter(({ type }) => type === 'future_import_statement');
    const defersAnnotations = futures.some(({ text }) => text.includes('annotations'));
    const name = path.basename(file);
    return [
      holds(statement, isLocated) && file,
      defersAnnotations && holds(statement, ({ type }) => type === 'type') && 'deferred annotations',
      /^(conftest|setup|__main__|sitecustomize)\.py$/.test(name) && file,
      /^(@.*\s+)*(async )?(def test|class Test)/.test(statement.text) &&
        /^test_|_test\.py$/.test(name) &&
        path.dirname(file),
      path.extname(file),
    ].join(' ');
  },
  checkSpelling(spelling, from, earlier, host) {
    const dots = /^\.*/.exec(spelling)?.[0].length ?? 0;
    const isPackaged = listEnclosing(path.join(path.dirname(from), 'module.py'), host).length >= dots;
    return isPackaged || earlier.some((other) => other.startsWith('.'))
      ? undefined
      : 'a relative import works only inside a package';
  },
  checkPlace({ path: file }, host) {
    const module = path.basename(file) === '__init__.py' ? path.dirname(file) : file.replace(/\.py$/, '');
    const isHiding =
      STANDARD.has(path.basename(module)) && !host.has(path.join(path.dirname(module), '__init__.py'));
    return isHiding ? `it can hide the library's ${path.basename(module)}` : undefined;
  },
  isStandard: (module) => STANDARD.has(module.split('.')[0] ?? ''),
};
