/** The calls whose keyword arguments can get to a function, directly or through the `**kwargs` of another. */
import type { ProjectView } from '../../index/project-view.ts';
import { engineOf } from '../../index/resolve/engine.ts';
import { targetKey } from '../../index/resolve/meanings.ts';
import type { EquivalenceRules } from '../../languages/equivalence-rules.ts';
import { NONE, Space, type Definition } from '../../languages/facts.ts';
import type { Call } from '../../languages/passing.ts';
import type { SyntaxNode } from '../../languages/syntax.ts';
import type { Declared } from '../comparison.ts';
import { listHeirs, type Class } from '../kin.ts';
import { findDeclared, isLocal, keyOf } from '../meanings.ts';
import { isSure } from '../receivers.ts';
import { declareBinding, listCallees, readMeaningAt } from './callees.ts';
import { followClasses, followFunction } from './follow-definition.ts';
import { describeText } from './origins.ts';
import { listReads, type Place } from './reads.ts';

export interface CallSite {
  file: string;
  call: Call;
  isSure: boolean;
}

export interface Callers {
  calls: CallSite[];
  /** It can also be called by code that was not found. */
  isOpen: boolean;
}

export const findFunctionOf = ({ facts, binding }: Declared): Definition | undefined =>
  facts.definitions[facts.scopes[binding.scope]?.definition ?? NONE];

/** The classes whose making runs this constructor at once. With several bases, `super()` can lead anywhere. */
function listMade(
  view: ProjectView,
  constructor: Declared,
  rules: EquivalenceRules,
): { classes: Class[]; isOpen: boolean } {
  const engine = engineOf(view);
  const heirs = listHeirs(view, [constructor.file, constructor.binding.scope], rules);
  const classes = heirs.filter(([file, scope]) => {
    const unit = engine.unitOf(file);
    const hits =
      unit &&
      engine.findMember({ kind: 'scope', unit, scope, as: 'itself' }, constructor.binding.name, Space.any);
    return hits?.some(({ target }) => targetKey(target) === keyOf(constructor));
  });
  const hasSeveralBases = ([file, scope]: Class): boolean =>
    (engine.unitOf(file)?.definitionOfScope(scope)?.bases ?? []).filter(
      (base) => !/^(\w+\.)?(ABC|Generic|Protocol)\b/.test(base),
    ).length > 1;
  return { classes, isOpen: heirs.some(hasSeveralBases) };
}

/** The calls of the function that has this parameter. */
export function listCallers(view: ProjectView, parameter: Declared, rules: EquivalenceRules): Callers {
  const owner = declareBinding(parameter.file, parameter.facts, findFunctionOf(parameter)?.binding ?? NONE);
  if (!owner) return { calls: [], isOpen: true };
  const { name } = owner.binding;
  const made = /^__(init|new)__$/.test(name) ? listMade(view, owner, rules) : undefined;
  const flows = [
    followFunction(view, owner, rules),
    ...(made ? [followClasses(view, made.classes, rules)] : []),
  ];
  return {
    calls: flows
      .flatMap(({ visits }) => visits)
      .flatMap((visit) => {
        const { file, use, form } = visit;
        // A call that is given it, as `partial` and `submit` are, may hand its keywords on.
        const isBound =
          use.kind === 'argument' && use.call.arguments.some(({ spread }) => spread === 'mapping');
        return (use.kind === 'called' || isBound) && form !== 'instance'
          ? { file, call: use.call, isSure: isSure(visit) && !isBound }
          : [];
      }),
    isOpen:
      name === '__call__' ||
      made?.isOpen === true ||
      flows.some(({ lost }) => lost.has('function') || lost.has('class')),
  };
}

export interface Mapping {
  /** The `**kwargs` that it is, and so has whatever that function's callers pass. */
  rest?: Declared;
  /** The expressions that give it its other keys, or ask it for one. */
  keys: Place[];
  /** The calls that it is spread into. */
  spreads: Call[];
}

function listWrittenKeys(value: SyntaxNode, { passing }: EquivalenceRules): SyntaxNode[] | undefined {
  const pairs = value.type === 'dictionary' ? value.namedChildren : undefined;
  if (!pairs) return passing?.readCall(value)?.node.text === 'dict()' ? [] : undefined;
  const keys = pairs.map((pair) => pair.childForFieldName('key'));
  return keys.every((key) => key !== null) ? keys : undefined;
}

/** Undefined if the mapping that is spread here could have any key. */
export function readMapping(
  view: ProjectView,
  { file, node }: Place,
  rules: EquivalenceRules,
): Mapping | undefined {
  const { passing } = rules;
  const written = listWrittenKeys(node, rules);
  if (written) return { keys: written.map((key) => ({ file, node: key })), spreads: [] };
  const holder =
    node.type === 'identifier' && findDeclared(view, readMeaningAt(view, file, node)?.targets[0]);
  if (!passing || !holder || !isLocal(holder)) return undefined;
  const { reads, writes, isComplete } = listReads(view, holder, rules);
  const mapping: Mapping = { keys: [], spreads: [] };
  const addKeys = (keys: (SyntaxNode | undefined)[] | undefined): boolean => {
    for (const key of keys ?? []) if (key) mapping.keys.push({ file, node: key });
    return keys?.every(Boolean) === true;
  };
  const isWriteKnown = ({ node: { parent } }: Place): boolean => {
    if (parent?.type === 'dictionary_splat_pattern') return Boolean((mapping.rest = holder));
    const value = parent?.type === 'assignment' && parent.childForFieldName('right');
    return addKeys(value ? listWrittenKeys(value, rules) : undefined);
  };
  const isReadKnown = ({ node: read }: Place): boolean => {
    const use = passing.readUse(read);
    if (use.kind === 'indexed') return addKeys([passing.readItem(use.by)?.key]);
    if (use.kind === 'argument')
      return use.call.arguments[use.position]?.spread === 'mapping' && mapping.spreads.push(use.call) > 0;
    if (use.kind === 'tested') {
      const key = read.parent?.firstNamedChild;
      return !key || key === read || passing.readUse(key).kind !== 'key' || addKeys([key]);
    }
    const call = use.kind === 'member' && /^(get|pop|setdefault)$/.test(use.name) && use.by.parent;
    return addKeys(call ? [passing.readCall(call)?.arguments[0]?.value] : undefined);
  };
  return isComplete && writes.every(isWriteKnown) && reads.every(isReadKnown) ? mapping : undefined;
}

export const couldHaveKey = (
  view: ProjectView,
  { keys }: Mapping,
  name: string,
  rules: EquivalenceRules,
): boolean => keys.some((key) => describeText(view, key, rules)?.test(name) !== false);

export const hasParameter = (parameter: Declared, name: string): boolean =>
  Boolean(findFunctionOf(parameter)?.parameters?.some((each) => each.name === name && !each.rest));

/**
 * The names of keyword arguments that can mean this parameter only, although they are given to another function:
 * one that hands all its `**kwargs` on to this one, and does nothing else with them.
 */
export function listForwardedKeywords(
  view: ProjectView,
  parameter: Declared,
  rules: EquivalenceRules,
): Place[] {
  const { name } = parameter.binding;
  const runsOnly = (file: string, call: Call, owner: Declared): boolean => {
    const { reach, callees } = listCallees(view, file, call, rules);
    return reach === 'complete' && callees.every(({ definition }) => definition === findFunctionOf(owner));
  };
  const found: Place[] = [];
  const receivers = new Map([[keyOf(parameter), parameter]]);
  for (const receiver of receivers.values()) {
    for (const { file, call } of listCallers(view, receiver, rules).calls) {
      if (!runsOnly(file, call, receiver)) continue;
      for (const { value, keyword, spread } of call.arguments) {
        const token = value.parent?.firstNamedChild;
        if (keyword === name && receiver !== parameter && token) found.push({ file, node: token });
        const mapping = spread === 'mapping' ? readMapping(view, { file, node: value }, rules) : undefined;
        const isHandedOn =
          mapping?.rest &&
          !hasParameter(mapping.rest, name) &&
          !couldHaveKey(view, mapping, name, rules) &&
          mapping.spreads.every((each) => runsOnly(file, each, receiver));
        if (isHandedOn && mapping.rest) receivers.set(keyOf(mapping.rest), mapping.rest);
      }
    }
  }
  return found;
}
