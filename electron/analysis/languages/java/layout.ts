import path from 'node:path';
import { holds, words, type FileContext, type LayoutRules } from '../equivalence-rules.ts';
import { findUpwards, listAncestors } from '../folders.ts';
import type { ModuleHost } from '../language.ts';
import type { SyntaxNode } from '../syntax.ts';

const UNORDERED = words(
  'method_declaration constructor_declaration class_declaration interface_declaration enum_declaration record_declaration',
);

export const isPublic = (node: SyntaxNode): boolean =>
  Boolean(node.childOfType('modifiers')?.childOfType('public'));

/** The symbol of a native method spells its package, its classes and its own name. */
export const hasNativeMethod = (node: SyntaxNode): boolean =>
  node.text.includes('native') && holds(node, ({ type }) => type === 'native');

/** Source trees for code and for tests hold the same packages. */
const findPackageFolder = (file: string): string =>
  path.dirname(file).replace(/^.*[\\/]src[\\/]\w+[\\/]java(?=[\\/]|$)/, '');

const COMPONENT = /@(Component|Service|Repository|(Rest)?Controller(Advice)?|Configuration|Entity)\b/;

/** The lines by which the file's module offers its package, without the package's name. */
export function listOffers({ path: file, facts }: FileContext, host: ModuleHost): string[] {
  const module = host.text(findUpwards('module-info.java', file, host) ?? '') ?? '';
  return [...module.matchAll(/(?<=(?:^|[{;])[ \t]*)(exports|opens) +([\w.]+)([^;]*;)/gm)]
    .filter(([, , name]) => name === facts.package)
    .map(([, keyword, , rest]) => `${keyword} *${rest}`);
}

/** A framework looks for components in the packages below its application's. */
const findScannedFolder = (file: string, host: ModuleHost): string | undefined =>
  listAncestors(file).find((folder) =>
    host
      .filesIn(folder)
      ?.some((other) => /@(SpringBootApplication|ComponentScan)\b/.test(host.text(other) ?? '')),
  );

function readAccess(name: SyntaxNode): 'near' | 'heirs' | undefined {
  const declaration = name.parent?.type === 'variable_declarator' ? name.parent.parent : name.parent;
  const isMember = /^(class_body|enum_body_declarations)$/.test(declaration?.parent?.type ?? '');
  if (name.field !== 'name' || !isMember) return undefined;
  const modifiers = declaration?.childOfType('modifiers');
  if (modifiers?.childOfType('protected')) return 'heirs';
  return (modifiers?.childOfType('public') ?? modifiers?.childOfType('private')) ? undefined : 'near';
}

function listWidened(added: SyntaxNode): SyntaxNode[] | undefined {
  if (/^(exports|opens)_module_directive$/.test(added.type)) return [];
  if (added.text !== 'public') return undefined;
  const declaration = added.type === 'modifiers' ? added.parent : added.parent?.parent;
  const declarators = declaration?.childrenForFieldName('declarator') ?? [];
  return [declaration, ...declarators].flatMap((node) => node?.childForFieldName('name') ?? []);
}

export const layout: LayoutRules = {
  initialisation: 'none',
  readEffect: ({ type }) => (type === 'package_declaration' ? 'preamble' : 'none'),
  mayReorder: (node) =>
    UNORDERED.has(node.type) &&
    /^(class_body|interface_body|enum_body_declarations)$/.test(node.parent?.type ?? ''),
  readLinkage: (statement) =>
    statement.type === 'import_declaration'
      ? {
          specifiers: [statement],
          describe: () => statement.childOfType('static')?.type ?? '',
          hoisted: true,
        }
      : undefined,
  describeSetting(statement, context, host) {
    const { path: file } = context;
    return [
      ...listOffers(context, host).filter((offer) => offer.startsWith('opens') || isPublic(statement)),
      hasNativeMethod(statement) && `package ${context.facts.package}`,
      COMPONENT.test(statement.text) && findScannedFolder(file, host),
      /^.*[\\/]src[\\/]\w+[\\/]/.exec(file)?.[0],
      /\b(getResource\w*|getPackage\w*)\(|@(SpringBootApplication|ComponentScan|Slf4j|Log\w*)\b|\bgetLog\w*\([\w.]*([cC]lass)\b/.test(
        statement.text,
      ) && path.dirname(file),
    ].join(' ');
  },
  readAccess,
  listWidened,
  readVisibility: (statement) => Number(isPublic(statement)),
  seesPrivate: (from, file) => findPackageFolder(from) === findPackageFolder(file),
  checkPlace({ path: file, root, facts }, host) {
    const named = root.namedChildren.find(isPublic)?.childForFieldName('name')?.text;
    if (named && named !== path.basename(file, '.java'))
      return `the public class ${named} must be in ${named}.java`;
    const sibling = host
      .filesIn(path.dirname(file))
      ?.find((other) => other !== file && other.endsWith('.java'));
    const fits = sibling
      ? host.facts(sibling)?.package === facts.package
      : path.dirname(file).endsWith(path.join(path.sep, ...(facts.package?.split('.') ?? []))) ||
        !facts.package;
    return fits ? undefined : 'its package does not match its folder';
  },
  isStandard: () => true,
  observers: {
    modulePath:
      /\.get((Canonical|Type|Package)?Name|Package)\(\)|::get(Canonical|Type)Name\b|\bClass::getName\b|\bnew Object(In|Out)putStream\b|(?<=(\+|\b(print\w*|append|valueOf)\()\s*(\w+\.)?)getClass\(\)(?!\.)/g,
    publicMembers: /\.get(Fields|Methods|Constructors)\(|\b(Introspector|ObjectMapper|RestController)\b/g,
  },
};
