// The arguments that a framework, or a caller out of sight, gives to an entry point.
import type { Expression, Parameter } from '../../ir/nodes.ts';
import { BIT } from '../models/kinds.ts';
import { findSafetyOfMatch } from './characters.ts';
import { createInstance, findStatic, isClass } from './classes.ts';
import { createOpaque, createTaint, listTypes } from './externals.ts';
import { runBody } from './functions.ts';
import { listOwnParameters, nameDecorator, nameOf } from './handlers.ts';
import { listOf, readAny } from './heap.ts';
import { inFrame, languageIn, type Machine } from './machine.ts';
import { assign } from './patterns.ts';
import type { Taint } from './taint.ts';
import { createUnknown, findTypePath, isHarmlessOnceConverted, listMarkers } from './types.ts';
import {
  findLikelyText,
  isObject,
  isReference,
  open,
  UNKNOWN,
  valueOf,
  withSelf,
  withTaints,
  type Closure,
  type Value,
} from './values.ts';

function listMarkersOf({ decorators, type, default: fallback }: Parameter): Expression[] {
  return [...decorators, ...listMarkers(type), ...(fallback?.kind === 'call' ? [fallback] : [])];
}

/** What the framework has checked for a marker such as `Query(pattern=…)`. */
function findSafetyOfPattern(machine: Machine, parameter: Parameter): number {
  const given = listMarkersOf(parameter).flatMap((marker) =>
    marker.kind === 'call' ? marker.arguments : [],
  );
  const pattern = given.find(({ name }) => name === 'pattern' || name === 'regex');
  const source = pattern && findLikelyText(machine.evaluate(pattern.value));
  return source === undefined ? 0 : findSafetyOfMatch(machine.catalog, { source, flags: '' }, 'none');
}

function findMarking(machine: Machine, parameter: Parameter): string | undefined {
  const markers = listMarkersOf(parameter);
  const { parameters } = machine.frame.unit.models;
  const findMeaning = (expressions: Expression[]): string | undefined =>
    expressions
      .flatMap((one) => nameDecorator(machine, one))
      .map((name) => parameters.get(name))
      .find(Boolean);
  // A marker may be given a converter, as in `@Param('id', ParseIntPipe)`.
  const converters = markers.flatMap((marker) =>
    marker.kind === 'call' ? marker.arguments.map(({ value }) => value) : [],
  );
  return findMeaning(converters) === 'trusted' ? 'trusted' : findMeaning(markers);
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
  const name = nameOf(parameter);
  const spellings = [
    ...['int', 'float', 'uuid', 'slug'].map((converter) => `<${converter}:${name}>`),
    `<${name}>\\d+)`,
    `<${name}>[0-9]+)`,
  ];
  if (spellings.some((spelling) => route.includes(spelling))) return true;
  if (!type || languageIn(machine) === 'javascript') return false;
  return isHarmlessOnceConverted(machine, type);
}

/** Runs the function or class that a marker such as `Depends(find_user)` names, as a handler of the same request. */
function runDependency(machine: Machine, parameter: Parameter): Value | undefined {
  const marker = listMarkersOf(parameter).find((one) => one.kind === 'call');
  const named = marker?.arguments[0]?.value ?? findTypePath(parameter.type);
  const [made] = named ? machine.evaluate(named).atoms : [];
  const self = isClass(made) ? valueOf(createInstance(machine, made)) : undefined;
  const [closure] = isClass(made) ? (findStatic(machine, made, '__init__')?.atoms ?? []) : [made];
  // A class that only declares fields has them filled from the request.
  if (self && !closure)
    return withTaints(self, [
      createTaint(machine, 'remote', parameter, `The request gives the parameter ${nameOf(parameter)}`),
    ]);
  if (!isReference(closure) || closure.kind !== 'closure') return undefined;
  if (machine.task.stack.some(({ ir }) => ir === closure.ir)) return undefined;
  const bound = self ? withSelf(closure, self) : closure;
  const run = (): Value => runBody(machine, bound, () => bindArguments(machine, bound, ['input']));
  const result = machine.store.fork([run, () => UNKNOWN]);
  if (self) return open(self);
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
  const { type } = parameter;
  const isAliased = type?.kind === 'named' && languageIn(machine) === 'python';
  const alias = isAliased ? machine.evaluate(type.path).atoms.find(isObject)?.alias : undefined;
  if (!alias) return createPlainArgument(machine, parameter, role, route);
  // The alias is read where it was written, and the finding points to the parameter.
  const value = inFrame(machine, alias.frame, () =>
    createPlainArgument(machine, { ...parameter, type: alias.type, default: undefined }, role, route),
  );
  const isOwn = ({ origin: { site } }: Taint): boolean =>
    site.start === parameter.start && site.end === parameter.end;
  return withTaints(
    value,
    value.taints.map((taint) =>
      isOwn(taint)
        ? createTaint(machine, taint.origin.kind, parameter, taint.step.note, undefined, taint.safe)
        : taint,
    ),
  );
}

function createPlainArgument(machine: Machine, parameter: Parameter, role?: string, route?: string): Value {
  const marking = findMarking(machine, parameter);
  const meaning = marking ?? role;
  const value = createUnknown(machine, parameter.type);
  if (listTypes(value).some((type) => type.startsWith('$'))) return value;
  if (meaning?.startsWith('$')) return createOpaque(machine, meaning);
  if (meaning === 'dependency')
    return isConverted(machine, parameter) ? value : (runDependency(machine, parameter) ?? value);
  if (meaning === 'trusted' || isConverted(machine, parameter, route)) return value;
  const isInput =
    (meaning === 'input' || meaning === 'text') &&
    (marking !== undefined || isBindable(machine, parameter, value));
  const kind = isInput ? 'remote' : meaning === 'arguments' ? 'local' : 'parameter';
  if (kind === 'parameter' && !machine.options.distrustsParameters) return value;
  const note = `The ${isInput ? 'request' : 'caller'} gives the parameter ${nameOf(parameter)}`;
  const safe =
    (meaning === 'text' || isText(machine, parameter) ? BIT.text : 0) |
    findSafetyOfPattern(machine, parameter);
  return withTaints(value, [createTaint(machine, kind, parameter, note, undefined, safe)]);
}

export const findRole = (roles: string[], index: number): string | undefined =>
  roles[index] ?? (roles.at(-1) === 'input' ? 'input' : undefined);

export function bindArguments(machine: Machine, closure: Closure, roles: string[], route?: string): void {
  const own = listOwnParameters(closure);
  const [first] = closure.ir.parameters;
  if (first && first !== own[0]) assign(machine, first.target, closure.self ?? UNKNOWN);
  // Express gives the error first to a handler that takes four.
  const offset = roles[1] === '$Response' && languageIn(machine) === 'javascript' && own.length === 4 ? 1 : 0;
  own.forEach((parameter, index) => {
    const value = createArgument(machine, parameter, findRole(roles, index - offset), route);
    assign(machine, parameter.target, parameter.passing === 'rest' ? listOf(machine, value) : value);
  });
}
