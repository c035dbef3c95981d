/** The expressions that read a variable, field or definition, and those that give it its value. */
import type { ProjectView } from '../../index/project-view.ts';
import { findReferences } from '../../index/references.ts';
import { resolverOf, targetKey } from '../../index/resolver.ts';
import type { EquivalenceRules } from '../../languages/equivalence-rules.ts';
import { NONE, Space, type Definition, type Reference } from '../../languages/facts.ts';
import type { SyntaxNode } from '../../languages/syntax.ts';
import type { Declared } from '../comparison.ts';
import { listKin } from '../kin.ts';
import { findDeclared, isLocal, isMember, isOutside, keyOf, readMeaning } from '../meanings.ts';
import {
  findReflection,
  findToken,
  listCodeWith,
  listOccurrences,
  stemOf,
  type Occurrence,
} from '../mentions.ts';
import { findHeldModule, findNamingDecorator, isLinkage, listUses } from '../uses.ts';
import { declareBinding } from './callees.ts';

export interface Place {
  file: string;
  node: SyntaxNode;
}

export const keyOfPlace = ({ file, node }: Place): string => `${file} ${node.startIndex} ${node.endIndex}`;

export interface Access extends Place {
  /** It is a member of that name, which may be another one. */
  isGuess: boolean;
}

export interface Accesses {
  reads: Access[];
  /** Declarations and assignments. */
  writes: Access[];
  /** False if it can also be reached without being named. */
  isComplete: boolean;
}

/** Where types are not checked, any member of the same name may be this one. */
function listMemberUses(view: ProjectView, declared: Declared, rules: EquivalenceRules): Occurrence[] {
  const { name, kind, space } = declared.binding;
  if (name === '__init__' || (!rules.naming.dynamic && kind !== 'method'))
    return listUses(view, declared, rules);
  return listOccurrences(view, name, rules).filter(({ file, index }) => {
    const meaning = readMeaning(view, file, index);
    const { form, space: own } = meaning.reference;
    const [target] = meaning.targets;
    const other = findDeclared(view, target);
    return own & space && !isOutside(meaning) && (other ? isMember(other) : form === 'member' && !target);
  });
}

function listTopLevelUses(view: ProjectView, { file, index: binding }: Declared): Occurrence[] {
  return findReferences(view, { kind: 'binding', file, binding }).flatMap((found) => {
    const facts = view.facts(found.file);
    return facts ? { file: found.file, facts, index: found.reference } : [];
  });
}

/** True if the module is loaded in the middle of an expression, or handed about whole. */
function isModuleLoose(view: ProjectView, module: string, rules: EquivalenceRules): boolean {
  const isUnnamed = (file: string): boolean =>
    Boolean(
      view
        .facts(file)
        ?.imports.some(
          ({ binding, name, start, end }, at) =>
            binding === NONE &&
            name === undefined &&
            !/^(import|export) /.test(view.text(file)?.slice(start, end) ?? '') &&
            resolverOf(view).importedFiles(file, at).includes(module),
        ),
    );
  return view.remember(`loose ${module}`, () =>
    Boolean(findHeldModule(view, module, rules) ?? listCodeWith(view, stemOf(module), rules).find(isUnnamed)),
  );
}

/** A string, `eval` or `locals()` can reach a variable of this function. */
function isScopeOpen(
  view: ProjectView,
  { file, facts, binding }: Declared,
  rules: EquivalenceRules,
): boolean {
  const { start = 0, end = 0 } = facts.scopes[binding.scope] ?? {};
  const isInside = ({ startIndex, text }: SyntaxNode): boolean =>
    start <= startIndex && startIndex < end && /^(locals|vars|eval|exec)$/.test(text);
  return findReflection(view, [file], rules.naming.reflection.scope, isInside) !== undefined;
}

/** A member that a pattern takes out, or a field that a parameter declares, has no expression to follow. */
function isImplied({ parent }: SyntaxNode, { form, shorthand }: Reference): boolean {
  const holder = parent?.type ?? '';
  return (
    (form === 'member' && holder.endsWith('pattern')) ||
    (shorthand === 'property' && holder.endsWith('parameter'))
  );
}

const isDeclaration = ({ file, facts, index }: Occurrence, declared: Declared): boolean =>
  file === declared.file && facts.references[index]?.offset === declared.binding.offset;

function gather(view: ProjectView, declared: Declared, rules: EquivalenceRules): Accesses {
  const isTopLevel = !isLocal(declared) && !isMember(declared);
  const uses = isMember(declared)
    ? listMemberUses(view, declared, rules)
    : isTopLevel
      ? listTopLevelUses(view, declared)
      : listUses(view, declared, rules);
  const isOpen = isTopLevel ? isModuleLoose(view, declared.file, rules) : isScopeOpen(view, declared, rules);
  const found: Accesses = { reads: [], writes: [], isComplete: !isOpen };
  for (const use of uses) {
    const { file, index } = use;
    const { reference, targets } = readMeaning(view, file, index);
    const isType = reference.space === Space.type && rules.naming.dynamic;
    // What imports it is among its uses, and so an import or an export of it leads nowhere else.
    const isPassedOn = isLinkage(use) && reference.form !== 'member' && !isDeclaration(use, declared);
    const token = !isType && !isPassedOn && findToken(view, file, reference.offset);
    if (!token || !rules.passing || reference.form === 'keyword') continue;
    if (isImplied(token, reference)) found.isComplete = false;
    if (rules.naming.isString(token.parent ?? token)) continue;
    const isGuess = !isLocal(declared) && !targets.some((target) => targetKey(target) === keyOf(declared));
    const isWrite = reference.use === 'declare' || reference.use === 'write';
    found[isWrite ? 'writes' : 'reads'].push({ file, node: rules.passing.findExpression(token), isGuess });
  }
  return found;
}

export const listReads = (view: ProjectView, declared: Declared, rules: EquivalenceRules): Accesses =>
  view.remember(`reads ${keyOf(declared)}`, () => gather(view, declared, rules));

/** The definition that a function's node is, and its name if it has one. */
export function findFunctionAt(
  view: ProjectView,
  { file, node }: Place,
): { definition: Definition; declared?: Declared } | undefined {
  const facts = view.facts(file);
  const scope = facts?.scopes.find(
    ({ kind, start, end }) => kind === 'function' && start === node.startIndex && end === node.endIndex,
  );
  const definition = facts?.definitions[scope?.definition ?? NONE];
  if (!facts || !definition) return undefined;
  // A function expression with a name of its own may be known by another.
  const isNamedTwice = node.type === 'function_expression' && node.childForFieldName('name');
  return { definition, declared: isNamedTwice ? undefined : declareBinding(file, facts, definition.binding) };
}

/** True for a function that the language, a library or a test runner may call. */
export function isCalledUnseen(view: ProjectView, declared: Declared, rules: EquivalenceRules): boolean {
  const { naming } = rules;
  const { name, scope } = declared.binding;
  if (findNamingDecorator(declared, rules) ?? naming.readConvention(name, isMember(declared))) return true;
  if (!isMember(declared)) return false;
  const isInLiteral = declared.facts.scopes[scope]?.definition === NONE && naming.dynamic;
  return (
    isInLiteral ||
    naming.protocolMembers.has(name) ||
    listKin(view, declared.file, scope, rules).foreignBases.length > 0
  );
}
