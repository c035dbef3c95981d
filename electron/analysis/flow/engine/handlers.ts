// Tells which functions a framework calls for requests.
import { spellPath } from '../../ir/inspect.ts';
import type { Expression, Parameter, Statement } from '../../ir/nodes.ts';
import type { Handler } from '../models/load.ts';
import { applies, type LibraryCall } from './conditions.ts';
import { listTypes } from './externals.ts';
import { takesSelf } from './functions.ts';
import { listItems } from './heap.ts';
import { languageIn, type Machine } from './machine.ts';
import { findSchema } from './validation.ts';
import { findLikelyText, isObject, isReference, listValues, type Closure } from './values.ts';

export const nameOf = ({ target }: Parameter): string => (target.kind === 'name' ? target.name : '{}');

export function listOwnParameters(closure: Closure): Parameter[] {
  return closure.ir.parameters.slice(closure.ir.owner && takesSelf(closure) ? 1 : 0);
}

/** The names by which the models might know a decorator: in full, and by its last part. */
export function nameDecorator(machine: Machine, decorator: Expression): string[] {
  const callee = decorator.kind === 'call' ? decorator.callee : decorator;
  if (spellPath(callee) === undefined) return [];
  const last =
    callee.kind === 'member' ? [`*.${callee.name}`] : callee.kind === 'name' ? [`@${callee.name}`] : [];
  return [...listTypes(machine.evaluate(callee)), ...last];
}

function fitsKeywords(machine: Machine, decorator: Expression, handler: Handler): boolean {
  if (!handler.when) return true;
  const keywords = decorator.kind === 'call' ? decorator.arguments : [];
  const named = new Map(
    keywords.flatMap(({ name, value }) =>
      name && spellPath(value) ? [[name, machine.evaluate(value)] as const] : [],
    ),
  );
  return applies(machine, { given: { values: [], named }, at: decorator }, handler);
}

function isExportedUnder({ ir, frame: { unit } }: Closure, directive: string): boolean {
  const isDirective = (statement: Statement): boolean =>
    statement.kind === 'expression' &&
    statement.value.kind === 'literal' &&
    statement.value.value === directive;
  return unit.ir.main.body.some(isDirective) && unit.facts.exports.some(({ name }) => name === ir.name);
}

export function findHandler(machine: Machine, closure: Closure): Handler | undefined {
  const { ir, frame } = closure;

  const signature = `${ir.name}(${listOwnParameters(closure).map(nameOf).join()})`;
  const fits = (handler: Handler): boolean =>
    (handler.signature?.test(signature) ?? true) &&
    (handler.file?.test(frame.unit.ir.path) ?? true) &&
    (!handler.directive || isExportedUnder(closure, handler.directive)) &&
    (!handler.imports || frame.unit.facts.imports.some(({ module }) => handler.imports?.test(module)));
  const { handlers } = frame.unit.models;
  for (const decorator of ir.decorators) {
    for (const name of nameDecorator(machine, decorator)) {
      const decorated = handlers.find(
        (handler) =>
          handler.decoratedBy?.includes(name) && fits(handler) && fitsKeywords(machine, decorator, handler),
      );
      if (decorated) return decorated;
    }
  }
  return handlers.find((handler) => handler.signature && !handler.decoratedBy && fits(handler));
}

export function findRoute({ ir }: Closure): string | undefined {
  const paths = ir.decorators.flatMap((decorator) => {
    const first = decorator.kind === 'call' ? decorator.arguments[0]?.value : undefined;
    return first?.kind === 'literal' && first.type === 'string' && /^\/|^$/.test(first.value)
      ? [first.value]
      : [];
  });
  return paths.length === 1 ? paths[0] : undefined;
}

/** Returns whether the call hands functions to a framework, to be called for requests. */
export function registerHandlers(machine: Machine, call: LibraryCall): boolean {
  const { name, method, given } = call;
  const { registrars } = machine.frame.unit.models;
  const candidates = registrars.get(name ?? '') ?? registrars.get(`*.${method}`);
  const handler = candidates?.find((one) => applies(machine, call, one));
  if (!handler) return false;
  const before: Closure[] = [];
  for (const value of listValues(given).flatMap((one) => listItems(machine, one) ?? [one])) {
    const inOptions = value.atoms
      .filter(isObject)
      .flatMap((object) => object.fields?.get('handler')?.value?.atoms ?? []);
    for (const atom of [...value.atoms, ...inOptions]) {
      if (!isReference(atom) || atom.kind !== 'closure') continue;
      machine.enqueue({
        closure: atom,
        handler,
        before: [...before],
        route: findLikelyText(given.values[0]),
        schema: findSchema(call.receiver),
      });
      const takesNext = languageIn(machine) === 'javascript' && atom.ir.parameters.length === 3;
      if (takesNext && value.atoms.length === 1) before.push(atom);
    }
  }
  return true;
}
