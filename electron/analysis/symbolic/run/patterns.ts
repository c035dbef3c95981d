import type { Expression, Pattern } from '../../ir/nodes.ts';
import { isTruthy } from './branches.ts';
import type { Frame } from './machine.ts';
import { writeName } from './names.ts';
import { isSameName } from './tables.ts';
import { decide, unsupported } from './trace.ts';
import { isNullish, itemsOf, list, UNDEFINED, type Value } from './values.ts';

type Of<Kind> = Extract<Pattern, { kind: Kind }>;

/** Pairs each pattern with its item, and a `rest` with a list of those left over. */
function distribute(patterns: readonly Pattern[], items: Value[]): [Pattern, Value][] | undefined {
  const rest = patterns.findIndex(({ kind }) => kind === 'rest');
  if (rest < 0 ? items.length !== patterns.length : items.length < patterns.length - 1) return undefined;
  const taken = [...items];
  if (rest >= 0) taken.splice(rest, 0, list(taken.splice(rest, items.length - patterns.length + 1)));
  return patterns.map((pattern, at) => [
    pattern.kind === 'rest' ? pattern.target : pattern,
    taken[at] ?? UNDEFINED,
  ]);
}

function bindItems(
  { items: patterns }: Of<'items'>,
  value: Value,
  frame: Frame,
  isDeclaration: boolean,
): void {
  const { semantics } = frame.machine;
  const hasRest = patterns.some(({ kind }) => kind === 'rest');
  const isPython = semantics.language === 'python';
  const items: Value[] = [];
  for (const item of semantics.iterate(value)) {
    if (items.push(item) >= patterns.length + Number(isPython) && !hasRest) break;
  }
  if (!isPython) while (items.length < patterns.length - Number(hasRest)) items.push(UNDEFINED);
  for (const [pattern, item] of distribute(patterns, items) ?? semantics.fail('ValueError')) {
    bind(pattern, item, frame, isDeclaration);
  }
}

function bindFields(
  { fields, rest }: Of<'fields'>,
  value: Value,
  frame: Frame,
  isDeclaration: boolean,
): void {
  const { semantics, evaluate } = frame.machine;
  if (isNullish(value)) semantics.fail('TypeError');
  const keys = fields.map(({ key, pattern }) => {
    const name = evaluate(key, frame);
    bind(pattern, semantics.getIndex(value, name), frame, isDeclaration);
    return semantics.format(name);
  });
  if (!rest) return;
  const left = semantics
    .listEntries(value)
    .filter((entry) => !keys.some((key) => decide(isSameName(key, entry.key))));
  bind(rest, semantics.createRecord(left), frame, isDeclaration);
}

/** Something that can be assigned to, with its object and key evaluated once. */
export interface Location {
  get(this: void): Value;
  set(this: void, value: Value): void;
}

export function locate(target: Expression | Pattern, frame: Frame): Location {
  const { semantics, evaluate } = frame.machine;
  if (target.kind === 'name')
    return { get: () => evaluate(target, frame), set: (value) => writeName(target, value, frame) };
  if (target.kind !== 'member' && target.kind !== 'index')
    return unsupported(`assignment to a ${target.kind}`);
  const object = evaluate(target.object, frame);
  if (target.kind === 'member') {
    return {
      get: () => semantics.getMember(object, target.name),
      set: (value) => semantics.setMember(object, target.name, value),
    };
  }
  const key = evaluate(target.index, frame);
  return {
    get: () => semantics.getIndex(object, key),
    set: (value) => semantics.setIndex(object, key, value),
  };
}

export function bind(pattern: Pattern, value: Value, frame: Frame, isDeclaration = false): void {
  switch (pattern.kind) {
    case 'name':
      return writeName(pattern, value, frame, isDeclaration);
    case 'ignore':
      return;
    case 'items':
      return bindItems(pattern, value, frame, isDeclaration);
    case 'fields':
      return bindFields(pattern, value, frame, isDeclaration);
    case 'default': {
      const given = value.kind === 'undefined' ? frame.machine.evaluate(pattern.value, frame) : value;
      return bind(pattern.target, given, frame, isDeclaration);
    }
    default:
      return locate(pattern, frame).set(value);
  }
}

function matchConstant({ value: expression }: Of<'equals'>, value: Value, frame: Frame): boolean {
  const { semantics, evaluate } = frame.machine;
  const isSingleton =
    expression.kind === 'literal' && (expression.type === 'null' || expression.type === 'boolean');
  const operator = semantics.language === 'javascript' ? '===' : isSingleton ? 'is' : '==';
  return isTruthy(semantics.binary(operator, value, evaluate(expression, frame)), expression, frame);
}

/** For a `switch` or a `match`. Binds the pattern's names. */
export function match(pattern: Pattern, value: Value, frame: Frame): boolean {
  const { semantics, evaluate } = frame.machine;
  switch (pattern.kind) {
    case 'equals':
      return matchConstant(pattern, value, frame);
    case 'either':
      return pattern.options.some((option) => match(option, value, frame));
    case 'alias':
      return match(pattern.pattern, value, frame) && match(pattern.target, value, frame);
    case 'name':
    case 'ignore':
      bind(pattern, value, frame);
      return true;
    case 'items': {
      if (value.kind === 'handle') unsupported(`matching ${value.name}`);
      const pairs =
        value.kind === 'list' && value.form !== 'set' && distribute(pattern.items, itemsOf(value));
      return !!pairs && pairs.every(([inner, item]) => match(inner, item, frame));
    }
    case 'instance':
      if (pattern.type.kind !== 'named' || pattern.items.length + pattern.fields.length > 0) break;
      return semantics.isInstance(value, evaluate(pattern.type.path, frame));
  }
  return unsupported('this kind of pattern');
}
