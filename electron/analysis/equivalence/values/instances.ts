/** Traces an expression back to the classes whose instances it can be. */
import type { ProjectView } from '../../index/project-view.ts';
import type { EquivalenceRules } from '../../languages/equivalence-rules.ts';
import type { Call, PassingRules } from '../../languages/passing.ts';
import type { Declared } from '../comparison.ts';
import { classOf, keyOfClass } from '../kin.ts';
import { findDeclared } from '../meanings.ts';
import { listCodeWith } from '../mentions.ts';
import { listCallees, listResults, readMeaningAt } from './callees.ts';
import { findFunctionOf } from './keyword-calls.ts';
import { listOrigins } from './origins.ts';
import { keyOfPlace, listReads, type Place } from './reads.ts';

const MAX_STEPS = 50;

function findNamed(view: ProjectView, { file, node }: Place, passing: PassingRules): Declared | undefined {
  const name = passing.readName(node)?.name;
  const { targets = [], confidence = 0 } = (name && readMeaningAt(view, file, name)) ?? {};
  return targets.length === 1 && confidence >= 0.9 ? findDeclared(view, targets[0]) : undefined;
}

/** What this use of a table puts in it. Undefined if that cannot be told. */
function listInserted({ file, node }: Place, passing: PassingRules): Place[] | undefined {
  const use = passing.readUse(node);
  if (use.kind === 'tested') return [];
  if (use.kind === 'indexed') {
    const { parent, field } = use.by;
    if (field !== 'left') return /(pattern(_list)?|_target)$/.test(parent?.type ?? '') ? undefined : [];
    const value = parent?.type.startsWith('assignment') && parent.childForFieldName('right');
    return value ? [{ file, node: value }] : undefined;
  }
  if (use.kind !== 'member') return undefined;
  if (/^(get|has|pop|delete|clear|size|keys|values|entries|items)$/.test(use.name)) return [];
  const call = use.name === 'set' && use.by.parent ? passing.readCall(use.by.parent) : undefined;
  const value = call?.arguments[1]?.value;
  return value && passing.readUse(call.node).kind === 'dropped' ? [{ file, node: value }] : undefined;
}

/** All that is ever put in a `Map` or a dictionary which starts empty and is never handed on. */
function listTableValues(
  view: ProjectView,
  table: Place,
  rules: EquivalenceRules,
  passing: PassingRules,
): Place[] | undefined {
  const holder = findNamed(view, table, passing);
  if (!holder || holder.binding.kind === 'parameter') return undefined;
  const { reads, writes, isComplete } = listReads(view, holder, rules);
  const empty = rules.naming.keywords ? /^\{\}$/ : /^new Map(<.*>)?\(\)$/;
  if (!isComplete || !writes.every(({ node }) => empty.test(node.parent?.lastNamedChild?.text ?? '')))
    return undefined;
  const lists = reads.map((read) => listInserted(read, passing));
  return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

/** pytest gives a test's parameter the result of the fixture with its name. */
function listFixtureResults(
  view: ProjectView,
  parameter: Declared,
  rules: EquivalenceRules,
): Place[] | undefined {
  const { name, kind } = parameter.binding;
  const test = kind === 'parameter' ? findFunctionOf(parameter) : undefined;
  if (
    !test?.name.startsWith('test') ||
    test.decorators ||
    listReads(view, parameter, rules).writes.length !== 1
  )
    return undefined;
  const files = listCodeWith(view, name, rules);
  if (files.some((file) => /\b(parametrize|fixture\(.*\bname=)/.test(view.text(file) ?? '')))
    return undefined;
  const lists = files.flatMap((file) =>
    (view.facts(file)?.definitions ?? [])
      .filter((each) => each.name === name && each.decorators?.some((text) => /\bfixture\b/.test(text)))
      .map((definition) => listResults(view, file, definition, rules)),
  );
  return lists.length > 0 && lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

function listCallResults(
  view: ProjectView,
  file: string,
  call: Call,
  rules: EquivalenceRules,
  passing: PassingRules,
): Place[] | undefined {
  const table = call.name?.text === 'get' && call.arguments.length === 1 && call.receiver;
  const values = table && listTableValues(view, { file, node: table }, rules, passing);
  if (values) return values;
  const { reach, callees } = listCallees(view, file, call, rules);
  const lists = callees.map(({ file: home, definition }) =>
    definition.async || definition.decorators ? undefined : listResults(view, home, definition, rules),
  );
  return reach === 'complete' && lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

/** True if every object that the expression can be was made from one of `classes`, given as `file#scope`. */
export function isInstanceOf(
  view: ProjectView,
  start: Place,
  classes: ReadonlySet<string>,
  rules: EquivalenceRules,
): boolean {
  const { passing } = rules;
  const met = new Map([[keyOfPlace(start), start]]);
  let isMade = false;
  for (const place of met.values()) {
    if (!passing || met.size > MAX_STEPS) return false;
    for (const { file, node } of listOrigins(view, place, rules)) {
      if (/^(null|undefined|none)$/.test(node.type)) continue;
      const call = passing.readCall(node);
      const named = findNamed(view, { file, node: call ? (node.firstNamedChild ?? node) : node }, passing);
      if (call && named?.binding.kind === 'class') {
        if (!classes.has(keyOfClass(classOf(named)))) return false;
        isMade = true;
        continue;
      }
      const table = passing.readItem(node)?.of;
      const sources = call
        ? listCallResults(view, file, call, rules, passing)
        : table
          ? listTableValues(view, { file, node: table }, rules, passing)
          : named && listFixtureResults(view, named, rules);
      if (!sources?.length) return false;
      for (const source of sources) met.set(keyOfPlace(source), source);
    }
  }
  return isMade;
}
