// The arguments that a framework, or a caller out of sight, gives to an entry point.
import type { Expression, Parameter } from '../../ir/nodes.ts';
import { BIT } from '../models/kinds.ts';
import { isClass, listLineage } from './classes.ts';
import { createOpaque, createTaint, listTypes } from './externals.ts';
import { runBody } from './functions.ts';
import { listOwnParameters, nameDecorator, nameOf } from './handlers.ts';
import { listOf, readAny } from './heap.ts';
import { languageIn, type Machine } from './machine.ts';
import { assign } from './patterns.ts';
import { createUnknown, isHarmlessType, listMarkers } from './types.ts';
import { isObject, isReference, open, UNKNOWN, withTaints, type Closure, type Value } from './values.ts';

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

export function createArgument(machine: Machine, parameter: Parameter, role?: string, route?: string): Value {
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

export const findRole = (roles: string[], index: number): string | undefined =>
  roles[index] ?? (roles.at(-1) === 'input' ? 'input' : undefined);

export function bindArguments(machine: Machine, closure: Closure, roles: string[], route?: string): void {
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
