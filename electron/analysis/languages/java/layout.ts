import path from 'node:path';
import { words, type LayoutRules } from '../equivalence-rules.ts';
import type { SyntaxNode } from '../syntax.ts';

const UNORDERED = words(
  'method_declaration constructor_declaration class_declaration interface_declaration enum_declaration record_declaration',
);

export const isPublic = (node: SyntaxNode): boolean =>
  Boolean(node.childOfType('modifiers')?.childOfType('public'));

/** Source trees for code and for tests hold the same packages. */
const findPackageFolder = (file: string): string =>
  path.dirname(file).replace(/^.*[\\/]src[\\/]\w+[\\/]java(?=[\\/]|$)/, '');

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
  describeSetting: (statement, { path: file }) =>
    [
      /^.*[\\/]src[\\/]\w+[\\/]/.exec(file)?.[0],
      /\b(getResource\w*|getPackage\w*)\(|@(SpringBootApplication|ComponentScan)\b/.test(statement.text) &&
        path.dirname(file),
    ].join(' '),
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
};
