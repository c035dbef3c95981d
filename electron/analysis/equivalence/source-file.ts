/** One version of one file, cut into its top-level statements. */
import type { ProjectView } from '../index/project-view.ts';
import type { EquivalenceRules, FileContext, Linkage, LoadEffect } from '../languages/equivalence-rules.ts';
import { EQUIVALENCE_RULES } from '../languages/equivalence.ts';
import {
  findReferencesIn,
  NONE,
  type Export,
  type Facts,
  type Import,
  type Reference,
} from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';
import { buildShape, type FileShape, type Shape } from '../languages/shapes.ts';
import type { SourceText, SyntaxNode, SyntaxTree } from '../languages/syntax.ts';

export interface Statement {
  file: SourceFile;
  shape: Shape;
  /** With any `export` in front of it, which its shape may leave out. */
  node: SyntaxNode;
  position: number;
  /** Of what it defines, if anything. */
  name?: string;
  linkage?: Linkage;
}

/** One name that a statement imports or exports, or one module that it loads. */
export interface Entry {
  statement: Statement;
  node: SyntaxNode;
  imported?: Import;
  exported?: Export;
  /** Its name in this file, or for an export outside it. */
  local?: string;
  flavour: string;
}

export interface SourceFile extends FileContext {
  view: ProjectView;
  source: SourceText;
  rules: EquivalenceRules;
  shape: FileShape;
  /** All but the imports and exports. */
  statements: Statement[];
  entries: Entry[];
}

export function rulesOf(file: string): EquivalenceRules | undefined {
  const family = languageOf(file)?.family;
  return family && EQUIVALENCE_RULES[family];
}

export const effectOf = ({ file, node }: Statement): LoadEffect =>
  file.rules.layout.readEffect(node, file.view);

export const listReferences = ({ file, shape }: Statement): Reference[] =>
  findReferencesIn(file.facts, shape.start, shape.end);

function readEntries(statement: Statement, linkage: Linkage): Entry[] | undefined {
  const { file, node, shape } = statement;
  const isInside = (offset: number): boolean => node.startIndex <= offset && offset < node.endIndex;
  const imports = file.facts.imports.filter(({ start }) => isInside(start));
  const exports = linkage.exports
    ? file.facts.exports.filter(({ offset, name }) => isInside(offset) && name !== '=')
    : [];
  if (
    (linkage.exports ? exports : imports).length !== linkage.specifiers.length ||
    linkage.specifiers.length === 0
  )
    return undefined;
  // Attributes in front of the statement, and directives in or beside it, bear on each entry.
  const extras = shape.children.filter((child) => child.node.isComment || child.end <= node.startIndex);
  const extra = extras.map((child) => child.node.text.replace(/\s/g, '')).join('');
  return linkage.specifiers.map((specifier, at) => ({
    statement,
    node: specifier,
    imported: imports[at],
    exported: exports[at],
    local: exports[at]?.name ?? file.facts.bindings[imports[at]?.binding ?? NONE]?.name,
    flavour: (linkage.describe?.(specifier) ?? '') + extra,
  }));
}

const shapes = new WeakMap<SyntaxTree, FileShape | number>();

/** A number is the offset of an error that the grammar lets through. */
function shapeOf(tree: SyntaxTree, facts: Facts, { form }: EquivalenceRules): FileShape | number {
  const shape = shapes.get(tree) ?? form.findHiddenError?.(tree) ?? buildShape(tree, facts, form);
  shapes.set(tree, shape);
  return shape;
}

function cut(file: SourceFile): void {
  const { definitions } = file.facts;
  let next = 0;
  const outermost = definitions
    .filter(({ parent }) => parent === NONE)
    .sort((a, b) => a.nameOffset - b.nameOffset);
  file.shape.root.children.forEach((shape, position) => {
    let { node } = shape;
    while (node.parent?.parent) node = node.parent;
    while ((outermost[next]?.nameOffset ?? Infinity) < shape.start) next++;
    const defined = outermost[next];
    const isNamed = defined && defined.nameOffset < shape.end && !defined.name.startsWith('<');
    const statement: Statement = {
      file,
      shape,
      node,
      position,
      name: isNamed ? defined.qualifiedName : undefined,
    };
    const linkage = file.rules.layout.readLinkage(node);
    const entries = linkage && readEntries(statement, linkage);
    if (entries) {
      statement.linkage = linkage;
      file.entries.push(...entries);
    } else file.statements.push(statement);
  });
}

export interface Unreadable {
  reason: string;
  line: number;
}

function read(view: ProjectView, path: string): SourceFile | Unreadable {
  const rules = rulesOf(path);
  if (!rules) return { reason: 'not code in a language that Lathe reads', line: 0 };
  const tree = view.tree(path);
  const facts = view.facts(path);
  if (!tree || !facts) return { reason: `not analysed: ${view.whySkipped(path) ?? 'unreadable'}`, line: 0 };
  const { source, rootNode: root } = tree;
  const shape = tree.errorOffsets[0] ?? shapeOf(tree, facts, rules);
  if (typeof shape === 'number')
    return { reason: `does not parse (line ${source.lineAt(shape)})`, line: source.lineAt(shape) };
  const file: SourceFile = {
    path,
    view,
    source,
    root,
    facts,
    rules,
    shape,
    header: shape.header,
    statements: [],
    entries: [],
  };
  cut(file);
  return file;
}

export const readSourceFile = (view: ProjectView, path: string): SourceFile | Unreadable =>
  view.remember(`source file ${path}`, () => read(view, path));

export const isReadable = (file: SourceFile | Unreadable): file is SourceFile => 'shape' in file;
