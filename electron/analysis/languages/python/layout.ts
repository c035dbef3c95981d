import path from 'node:path';
import { holds, type FileContext, type LayoutRules } from '../equivalence-rules.ts';
import type { ModuleHost } from '../language.ts';
import type { SyntaxNode } from '../syntax.ts';
import { hasInertDecorators, isPure, MAIN_TEST, readEffect, STANDARD } from './effects.ts';

const SEES_ITS_FILE = /^(__name__|__file__|__package__|__spec__|__doc__|__path__|__loader__|globals)$/;
const TEST_HOOK = /^(pytest_\w+|pytestmark|load_tests|(set[uU]p|tear[dD]own)(Module|_module|_function)?)$/;
const TEST = /^(@.*\s+)*((async )?def test|class Test|class \w+\([^)]*TestCase)/;
/** Frameworks load the files of these folders, and know each by its name. */
const NAMED_BY_FILE = /[\\/](migrations|versions|templatetags|management[\\/]commands)[\\/][^\\/]+$/;

function readName(statement: SyntaxNode): string {
  const definition = statement.childForFieldName('definition') ?? statement;
  return (
    (definition.childForFieldName('name') ?? statement.firstNamedChild?.childForFieldName('left'))?.text ?? ''
  );
}

const isTestHook = (statement: SyntaxNode): boolean =>
  TEST_HOOK.test(readName(statement)) || /^@.*\bautouse\b/.test(statement.text);

function readEncoding({ header }: FileContext): string {
  const declared = /coding[:=]\s*([\w.-]+)/.exec(header.join('\n'))?.[1] ?? 'utf8';
  return declared.toLowerCase().replace(/[-_]/g, '');
}

/** A test is found by its file's name, and runs under that file's hooks. */
function describeTesting({ path: file, root }: FileContext): string {
  const hooks = root.children.some(isTestHook) && file;
  return [/^test|_test\.py$/.test(path.basename(file)) && path.dirname(file), hooks].join(' ');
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
    return { node, definition, name: readName(node), eager: listEagerNames(node) };
  });
  const declared = new Set(members.map(({ name }) => name));
  const counts = new Map<string, number>();
  for (const name of members.flatMap(({ eager }) => eager)) counts.set(name, (counts.get(name) ?? 0) + 1);
  const movable = members.filter(
    ({ node, definition, name, eager }) =>
      definition.type === 'function_definition' &&
      name !== '_generate_next_value_' &&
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
  if (own !== file && host.has(own)) return [...listEnclosing(own, host), own];
  // A folder with no `__init__.py` is part of the package above it if its files import from there.
  const outer = path.join(path.dirname(folder), '__init__.py');
  const isPart =
    host.has(outer) && host.filesIn(folder)?.some((each) => /^from \.\./m.test(host.text(each) ?? ''));
  return isPart && outer !== own ? [...listEnclosing(outer, host), outer] : [];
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
  describeSetting(statement, context) {
    const { path: file, root } = context;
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
      (/^(conftest|setup|__main__|sitecustomize)\.py$/.test(name) || NAMED_BY_FILE.test(file)) && file,
      TEST.test(statement.text) && describeTesting(context),
      // A queue knows a task by its module, and a database a model by its package.
      /^(@.*\s+)*?@[\w.]*(task|actor|job)\b/.test(statement.text) && file,
      /^(@.*\s+)*class \w+\([^)]*\bmodels\.Model\b/.test(statement.text) &&
        path.dirname(file).replace(/[\\/]models$/, ''),
      path.extname(file),
      /[^\p{ASCII}]/u.test(statement.text) && readEncoding(context),
    ].join(' ');
  },
  belongsToFile: (statement) => /^__(getattr|dir|all)__$/.test(readName(statement)) || isTestHook(statement),
  readPlumbing(statement) {
    if (/^__all__\s*=\s*[[(](\s*(["'])\w+\2,?)+\s*[\])]$/.test(statement.text)) return 'whole';
    const isForTypes =
      statement.type === 'if_statement' &&
      /^(\w+\.)?TYPE_CHECKING$/.test(statement.childForFieldName('condition')?.text ?? '') &&
      !statement.childForFieldName('alternative');
    const body = isForTypes ? statement.childForFieldName('consequence')?.namedChildren : undefined;
    return body?.every(({ type }) => type.startsWith('import')) ? 'types' : undefined;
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
    const [name, parent] = [path.basename(module), path.join(path.dirname(module), '__init__.py')];
    const isHiding = STANDARD.has(name) && !host.has(parent);
    if (isHiding) return `it can hide the library's ${name}`;
    // Loading a submodule sets the name in its package, over whatever was there.
    const { bindings = [], imports = [] } = host.facts(parent) ?? {};
    const rival = bindings.findIndex((binding) => binding.scope === 0 && binding.name === name);
    const source = imports.find(({ binding }) => binding === rival)?.module;
    const isOwn =
      source === '.' || [name, path.basename(path.dirname(module))].includes(source?.split('.').at(-1) ?? '');
    return rival < 0 || isOwn ? undefined : `loading it replaces its package's own ${name}`;
  },
  observers: {
    modulePath:
      /\.__module__\b(?!\s*=[^=])|\bpickle\.(load|dump)s?\(|\b(print|str|repr)\(\s*type\(|\{type\(\w+\)(![rs])?\}|\bget(module|file|sourcefile)\(/g,
    memberOrder:
      /(?<=\)|cls|klass|__class__|\b[A-Z]\w*)\.__dict__\b(?![.[]get\b|\[)|\bvars\((cls|type\(|[A-Z])/g,
    discovery:
      /\b(iter_modules|walk_packages|import_module|__import__|spec_from_file_location|run_path|listdir|scandir|r?glob|iterdir)\(/g,
    ownFolder:
      /(?<![\w."'])__path__|\bimport_module\(.*__(name|package)__|^(?=[^]*(?<![."'])__file__)[^]*([*"']\.py\b|import_module|__import__|spec_from_file|run_path|iter_modules)/,
    describeReplacing: (stem, names) =>
      new RegExp(
        String.raw`\b${stem}(\.(${names.join('|')})(\s*=[^=]|["'])|,\s*["'](${names.join('|')})["'])`,
        'g',
      ),
  },
  isStandard: (module) => STANDARD.has(module.split('.')[0] ?? ''),
};
