// Runs a function that has no caller in view, with the arguments that a framework or a stranger would give it.
import { spellPath } from '../../ir/build.ts';
import type { Expression, Parameter } from '../../ir/nodes.ts';
import { BIT } from '../models/kinds.ts';
import type { Handler } from '../models/load.ts';
import { isClass, sampleOf } from './classes.ts';
import { createOpaque, createTaint, listTypes } from './externals.ts';
import { isClassMethod, runBody, summarize, takesSelf } from './functions.ts';
import { listOf } from './heap.ts';
import { inFrame, type Entry, type Machine } from './machine.ts';
import { assign } from './patterns.ts';
import { createUnknown, isHarmlessType, listMarkers } from './types.ts';
import { isObject, UNKNOWN, valueOf, withTaints, type Closure, type Value } from './values.ts';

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

function findHandler(machine: Machine, closure: Closure): Handler | undefined {
  const { ir, frame } = closure;
  const decorators = ir.decorators.flatMap((decorator) => nameDecorator(machine, decorator));
  const signature = `${ir.name}(${listOwnParameters(closure).map(nameOf).join()})`;
  const fits = (handler: Handler): boolean =>
    (handler.signature?.test(signature) ?? true) &&
    (handler.file?.test(frame.unit.ir.path) ?? true) &&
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
  if (type?.kind !== 'named' || value.atoms.some((atom) => isObject(atom) && atom.class)) return true;
  if (listTypes(value).length > 0) return false;
  return (
    /^(typing\.)?([sS]tring|str|bytes|[lL]ist|[dD]ict|[sS]et|Map|Optional|Any|Object|Annotated|\w*File)$/.test(
      type.name,
    ) || machine.evaluate(type.path).atoms.some(isClass)
  );
}

function createArgument(
  machine: Machine,
  parameter: Parameter,
  role: string | undefined,
  route: string | undefined,
): Value {
  const marking = findMarking(machine, parameter);
  const meaning = marking ?? role;
  const name = nameOf(parameter);
  const value = createUnknown(machine, parameter.type);
  const isTyped = listTypes(value).some((type) => type.startsWith('$'));
  if (meaning?.startsWith('$')) return isTyped ? value : createOpaque(machine, meaning);
  const isConverted =
    route !== undefined && new RegExp(`<(int|float|uuid):${name.replace(/\W/g, '')}>`).test(route);
  const isHarmless =
    parameter.type !== undefined &&
    machine.frame.unit.ir.language !== 'javascript' &&
    isHarmlessType(machine, parameter.type);
  if (isTyped || isConverted || isHarmless || meaning === 'trusted') return value;
  const kind =
    meaning === 'arguments'
      ? 'local'
      : meaning === 'input' && (marking || isBindable(machine, parameter, value))
        ? 'remote'
        : 'parameter';
  if (kind === 'parameter' && !machine.options.distrustsParameters) return value;
  const isText =
    machine.frame.unit.ir.language !== 'javascript' &&
    (!parameter.type || (parameter.type.kind === 'named' && /^str/i.test(parameter.type.name)));
  const note =
    kind === 'remote' ? `The request gives the parameter ${name}` : `The caller gives the parameter ${name}`;
  return withTaints(value, [createTaint(machine, kind, parameter, note, undefined, isText ? BIT.text : 0)]);
}

function findSelf(machine: Machine, closure: Closure): Value | undefined {
  const { ir, class: owner } = closure;
  if (closure.self || !ir.owner || !owner) return closure.self;
  if (ir.isStatic || isClassMethod(ir)) return valueOf(owner);
  if (owner.ir.form !== 'extension')
    return ir.role === 'constructor' ? createOpaque(machine) : sampleOf(machine, owner, ir);
  return createUnknown(machine, owner.ir.target);
}

export function runEntry(machine: Machine, entry: Entry): void {
  const { ir, frame } = entry.closure;
  const handler = entry.handler ?? inFrame(machine, frame, () => findHandler(machine, entry.closure));
  if (entry.onlyAsHandler && !handler) return;
  const closure = { ...entry.closure, self: inFrame(machine, frame, () => findSelf(machine, entry.closure)) };
  const route = handler?.decoratedBy && findRoute(closure);
  if (route !== undefined && !/[<{*:]/.test(route)) machine.task.routePath = route;
  const own = listOwnParameters(closure);
  const last = handler?.parameters.at(-1);
  const bind = (): void => {
    const [first] = ir.parameters;
    if (first && first !== own[0]) assign(machine, first.target, closure.self ?? UNKNOWN);
    // Express gives the error first to a handler that takes four.
    const offset = frame.unit.ir.language === 'javascript' && own.length === 4 ? 1 : 0;
    own.forEach((parameter, index) => {
      const role = handler?.parameters[index - offset] ?? (last === 'input' ? last : undefined);
      const value = createArgument(machine, parameter, role, route);
      assign(machine, parameter.target, parameter.passing === 'rest' ? listOf(machine, value) : value);
    });
  };
  const run = (): Value => runBody(machine, closure, bind, handler?.returns);
  if (handler || machine.options.distrustsParameters) run();
  else summarize(machine, ir, true, run);
}
