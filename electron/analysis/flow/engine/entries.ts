// Runs a function that has no caller in view, with the arguments that a framework or a stranger would give it.
import { spellPath } from '../../ir/build.ts';
import type { Expression, Parameter } from '../../ir/nodes.ts';
import { BIT } from '../models/kinds.ts';
import type { Handler } from '../models/load.ts';
import { isClass, listLineage, sampleOf } from './classes.ts';
import { createOpaque, createTaint, listTypes } from './externals.ts';
import { isClassMethod, runBody, takesSelf } from './functions.ts';
import { listOf, readAny } from './heap.ts';
import { inFrame, languageIn, STEP_LIMIT, type Entry, type Machine } from './machine.ts';
import { assign } from './patterns.ts';
import { summarize } from './summaries.ts';
import { createUnknown, isHarmlessType, listMarkers } from './types.ts';
import {
  isObject,
  isReference,
  open,
  UNKNOWN,
  valueOf,
  withTaints,
  type Closure,
  type Value,
} from './values.ts';

const nameOf = ({ target }: Parameter): string => (target.kind === 'name' ? target.name : '{}');

function listOwnParameters(closure: Closure): Parameter[] {
  return closure.ir.parameters.slice(closure.ir.owner && takesSelf(closure) ? 1 : 0);
}

/** The names by which the models might know a decorator: in full, and by its last part. */
function nameDecorator(machine: Machine, decorator: Expression): string[] {
  const callee = decorator.kind === 'call' ? decorator.callee : decorator;
  if (spellPath(callee) === undefined) return [];
  const last =
    callee.kind === 'member' ? [`*.${callee.name}`] : callee.kind === 'name' ? [`@${callee.name}`] : [];
  return [...listTypes(machine.evaluate(callee)), ...last];
}

function isExportedUnder({ project }: Machine, { ir, frame: { unit } }: Closure, directive: string): boolean {
  const first = /^(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*['"]([\w ]+)['"]/.exec(
    project.text(unit.file) ?? '',
  );
  return first?.[1] === directive && unit.facts.exports.some(({ name }) => name === ir.name);
}

function findHandler(machine: Machine, closure: Closure): Handler | undefined {
  const { ir, frame } = closure;
  const decorators = ir.decorators.flatMap((decorator) => nameDecorator(machine, decorator));
  const signature = `${ir.name}(${listOwnParameters(closure).map(nameOf).join()})`;
  const fits = (handler: Handler): boolean =>
    (handler.signature?.test(signature) ?? true) &&
    (handler.file?.test(frame.unit.ir.path) ?? true) &&
    (!handler.directive || isExportedUnder(machine, closure, handler.directive)) &&
    (!handler.imports || frame.unit.facts.imports.some(({ module }) => handler.imports?.test(module)));
  const { handlers } = frame.unit.models;
  for (const name of decorators) {
    const decorated = handlers.find((handler) => handler.decoratedBy?.includes(name) && fits(handler));
    if (decorated) return decorated;
  }
  return handlers.find((handler) => handler.signature && !handler.decoratedBy && fits(handler));
}

function findRoute({ ir }: Closure): string | undefined {
  const paths = ir.decorators.flatMap((decorator) => {
    const first = decorator.kind === 'call' ? decorator.arguments[0]?.value : undefined;
    return first?.kind === 'literal' && first.type === 'string' && /^\/|^$/.test(first.value)
      ? [first.value]
      : [];
  });
  return paths.length === 1 ? paths[0] : undefined;
}

function findMarking(machine: Machine, parameter: Parameter): string | undefined {
  const markers = [
    ...parameter.decorators,
    ...listMarkers(parameter.type),
    ...(parameter.default?.kind === 'call' ? [parameter.default] : []),
  ];
  const { parameters } = machine.frame.unit.models;
  return markers
    .flatMap((marker) => nameDecorator(machine, marker))
    .map((name) => parameters.get(name))
    .find(Boolean);
}

/** Whether a framework would fill a parameter of this type from the request, and not from its own services. */
function isBindable(machine: Machine, { type }: Parameter, value: Value): boolean {
  if (languageIn(machine) === 'javascript') return true;
  if (type?.kind !== 'named' || value.atoms.some((atom) => isObject(atom) && atom.class)) return true;
  if (listTypes(value).length > 0) return false;
  return (
    /^(typing\.)?([sS]tring|str|bytes|[lL]ist|[dD]ict|[sS]et|Map|Optional|Any|Object|Annotated|\w*File)$/.test(
      type.name,
    ) || machine.evaluate(type.path).atoms.some(isClass)
  );
}

/** The framework converts it to a number or the like before the handler sees it. */
function isConverted(machine: Machine, parameter: Parameter, route = ''): boolean {
  const { type } = parameter;
  if (['int', 'float', 'uuid'].some((converter) => route.includes(`<${converter}:${nameOf(parameter)}>`)))
    return true;
  if (!type || languageIn(machine) === 'javascript') return false;
  return isHarmlessType(machine, type) || (type.kind === 'named' && isEnumeration(machine, type.path));
}

function isEnumeration(machine: Machine, name: Expression): boolean {
  const lineage = machine
    .evaluate(name)
    .atoms.filter(isClass)
    .flatMap((owner) => listLineage(machine, owner));
  return lineage.some(({ bases = [] }) => bases.flatMap(listTypes).some((base) => base.startsWith('enum.')));
}

/** Runs the function that a marker such as `Depends(find_user)` names, as a handler of the same request. */
function runDependency(machine: Machine, parameter: Parameter): Value | undefined {
  const marker = [parameter.default, ...listMarkers(parameter.type)].find((one) => one?.kind === 'call');
  const named = marker?.kind === 'call' ? marker.arguments[0]?.value : undefined;
  const [closure] = named ? machine.evaluate(named).atoms : [];
  if (!isReference(closure) || closure.kind !== 'closure') return undefined;
  if (machine.task.stack.some(({ ir }) => ir === closure.ir)) return undefined;
  const run = (): Value => runBody(machine, closure, () => bindArguments(machine, closure, ['input']));
  const result = machine.store.fork([run, () => UNKNOWN]);
  const value = open(closure.ir.isGenerator ? readAny(machine, result) : result);
  return parameter.type ? machine.conform(value, parameter.type) : value;
}

function isText(machine: Machine, { type }: Parameter): boolean {
  return (
    languageIn(machine) !== 'javascript' &&
    (!type || (type.kind === 'named' && /^str(ing)?$/i.test(type.name)))
  );
}

function createArgument(machine: Machine, parameter: Parameter, role?: string, route?: string): Value {
  const marking = findMarking(machine, parameter);
  const meaning = marking ?? role;
  const value = createUnknown(machine, parameter.type);
  if (listTypes(value).some((type) => type.startsWith('$'))) return value;
  if (meaning?.startsWith('$')) return createOpaque(machine, meaning);
  if (meaning === 'dependency')
    return isConverted(machine, parameter) ? value : (runDependency(machine, parameter) ?? value);
  if (meaning === 'trusted' || isConverted(machine, parameter, route)) return value;
  const isInput = meaning === 'input' && (marking !== undefined || isBindable(machine, parameter, value));
  const kind = isInput ? 'remote' : meaning === 'arguments' ? 'local' : 'parameter';
  if (kind === 'parameter' && !machine.options.distrustsParameters) return value;
  const note = `The ${isInput ? 'request' : 'caller'} gives the parameter ${nameOf(parameter)}`;
  const safe = isText(machine, parameter) ? BIT.text : 0;
  return withTaints(value, [createTaint(machine, kind, parameter, note, undefined, safe)]);
}

function findSelf(machine: Machine, closure: Closure): Value | undefined {
  const { ir, class: owner } = closure;
  if (closure.self || !ir.owner || !owner) return closure.self;
  if (ir.isStatic || isClassMethod(ir)) return valueOf(owner);
  if (owner.ir.form !== 'extension')
    return ir.role === 'constructor' ? createOpaque(machine) : sampleOf(machine, owner, ir);
  return createUnknown(machine, owner.ir.target);
}

/** A call has already run it with nothing known of its arguments, and left no inner function to be run. */
function isCovered(machine: Machine, { ir, frame }: Closure): boolean {
  const summary = machine.summaries.get(ir)?.get('');
  if (!summary?.isGeneral || summary.task.entry?.closure.ir === ir || machine.options.distrustsParameters)
    return false;
  const { functions, language } = frame.unit.ir;
  return (
    language === 'python' &&
    ir.parameters.every(({ type }) => !type) &&
    functions[functions.indexOf(ir) + 1]?.parent !== ir
  );
}

const findRole = (roles: string[], index: number): string | undefined =>
  roles[index] ?? (roles.at(-1) === 'input' ? 'input' : undefined);

function bindArguments(machine: Machine, closure: Closure, roles: string[], route?: string): void {
  const own = listOwnParameters(closure);
  const [first] = closure.ir.parameters;
  if (first && first !== own[0]) assign(machine, first.target, closure.self ?? UNKNOWN);
  // Express gives the error first to a handler that takes four.
  const offset = languageIn(machine) === 'javascript' && own.length === 4 ? 1 : 0;
  own.forEach((parameter, index) => {
    const value = createArgument(machine, parameter, findRole(roles, index - offset), route);
    assign(machine, parameter.target, parameter.passing === 'rest' ? listOf(machine, value) : value);
  });
}

function callChain(machine: Machine, [first, ...rest]: Closure[], values: Value[]): Value {
  if (!first) return UNKNOWN;
  const next = valueOf({
    kind: 'native',
    // An argument is an error, which skips the rest.
    call: (given) =>
      given.values.length > 0
        ? UNKNOWN
        : machine.store.fork([() => callChain(machine, rest, values), () => UNKNOWN]),
  });
  return machine.call(valueOf(first), { values: [...values, next] }, first.ir);
}

/** Calls the handler through its decorators or its route's middleware. False if that did not get it run in full. */
function runThroughMiddleware(machine: Machine, entry: Entry, handler: Handler, route?: string): boolean {
  const { closure, before = [] } = entry;
  const { ir, wrapper } = closure;
  const isWrapped = wrapper !== undefined && !ir.owner && languageIn(machine) === 'python';
  if (!isWrapped && (before.length === 0 || ir.parameters.length > 3)) return false;
  const { task, store } = machine;
  const awaited = (task.awaited = { ir, resultSink: handler.returns, hasRun: false as boolean });
  const mark = store.mark();
  const values = handler.parameters
    .filter((role) => role.startsWith('$'))
    .map((type) => createOpaque(machine, type));
  if (isWrapped) {
    const role = findRole(handler.parameters, values.length);
    const rest = ir.parameters.slice(values.length);
    const named = new Map(rest.map((one) => [nameOf(one), createArgument(machine, one, role, route)]));
    machine.call(wrapper, { values, named }, ir);
  } else callChain(machine, [...before, closure], values);
  task.awaited = undefined;
  if (awaited.hasRun && machine.steps < task.stepLimit) return true;
  store.rollBack(mark);
  task.stepLimit = machine.steps + STEP_LIMIT;
  return false;
}

export function runEntry(machine: Machine, entry: Entry): void {
  const { ir, frame } = entry.closure;
  const handler = entry.handler ?? inFrame(machine, frame, () => findHandler(machine, entry.closure));
  if (!handler && (entry.onlyAsHandler || isCovered(machine, entry.closure))) return;
  const closure = { ...entry.closure, self: inFrame(machine, frame, () => findSelf(machine, entry.closure)) };
  const route = handler?.decoratedBy && findRoute(closure);
  if (route !== undefined && !/[<{*:]/.test(route)) machine.task.routePath = route;
  if (handler && runThroughMiddleware(machine, entry, handler, route)) return;
  const bind = (): void => bindArguments(machine, closure, handler?.parameters ?? [], route);
  const run = (): Value => runBody(machine, closure, bind, handler?.returns);
  if (handler || machine.options.distrustsParameters) run();
  else summarize(machine, ir, run);
}
