// Turns what is known of a value's use into a shape.
import type { Hint } from './hints.ts';
import { floatShape, NULL_SHAPE, UNDEFINED_SHAPE, unionOf, type Field, type Shape } from './shapes.ts';
import { createUsage, type Usage } from './usage.ts';

const MAX_DEPTH = 4;
const DEFINITE: readonly Hint[] = [
  'callable',
  'text',
  'set',
  'map',
  'list',
  'tuple',
  'int',
  'float',
  'number',
  'bool',
];

export interface Guesser {
  isPython: boolean;
  /** The shape that an annotation elsewhere gives the value. */
  readDeclared(this: void, usage: Usage, depth: number): Shape | undefined;
}

/** The strongest hint of the nearest values that have one. */
function findKind(usage: Usage | undefined): Hint | undefined {
  const seen = new Set(usage ? [usage] : []);
  for (const current of seen) {
    const own = DEFINITE.find((name) => current.hints.has(name));
    if (own && (current === usage || !/^(callable|tuple)$/.test(own))) return own;
    for (const peer of current.peers) seen.add(peer);
  }
  return undefined;
}

function guessNumber(usage: Usage, isPython: boolean): Shape {
  const hasFraction = [usage, ...usage.peers].some(({ hints }) => hints.has('float'));
  return { kind: isPython && (usage.hints.has('int') || !hasFraction) ? 'int' : 'float' };
}

function guessFields(parts: Map<string, Usage>, guesser: Guesser, depth: number): Field[] {
  return [...parts].map(([name, usage]) => {
    const mayLack = usage.hints.has('absent') || (!guesser.isPython && usage.hints.has('tested'));
    return {
      name,
      shape: guessShape(usage, guesser, depth + 1),
      presence: mayLack ? 'optional' : 'required',
    };
  });
}

export function guessContainer(kind: Hint, usage: Usage, guesser: Guesser, depth: number): Shape {
  const guess = (inner: Usage | undefined): Shape => guessShape(inner ?? createUsage(), guesser, depth + 1);
  const { isPython } = guesser;
  if (kind === 'tuple') return { kind, items: [...usage.fields.values()].map(guess) };
  if (kind !== 'map')
    return { kind: 'list', form: kind === 'set' ? 'set' : 'list', element: guess(usage.element) };
  const parts = new Map([...usage.fields, ...(isPython ? [] : usage.attributes)]);
  const form = isPython ? 'dict' : 'object';
  if (parts.size > 0) return { kind: 'record', form, fields: guessFields(parts, guesser, depth) };
  const key: Shape = isPython && findKind(usage.key) ? guess(usage.key) : { kind: 'text' };
  return { kind: 'map', form, key, value: guess(usage.element) };
}

function guessOfKind(kind: Hint, usage: Usage, guesser: Guesser, depth: number): Shape {
  if (kind === 'text' || kind === 'bool') return { kind };
  if (kind === 'callable') return { kind: 'unknown', what: 'a function or an object with methods' };
  if (kind === 'null' || kind === 'undefined') return kind === 'null' ? NULL_SHAPE : UNDEFINED_SHAPE;
  if (kind === 'nan') return unionOf([{ kind: 'float' }, floatShape(NaN), floatShape(Infinity)]);
  return /^(int|float|number)$/.test(kind)
    ? guessNumber(usage, guesser.isPython)
    : guessContainer(kind, usage, guesser, depth);
}

/** Text is told from a list of texts by what is asked of its items. */
function guessSequence({ hints, element, key }: Usage): Hint {
  if (hints.has('indexed') && findKind(key) === 'text') return 'map';
  if (hints.has('searched') && !element?.hints.size) return 'text';
  const isCharacter =
    element &&
    (element.hints.has('character') || [...element.peers].some((peer) => peer.hints.has('character')));
  return isCharacter ? 'text' : 'list';
}

function findMainKind(usage: Usage): Hint | undefined {
  const { hints } = usage;
  const own = DEFINITE.find((name) => hints.has(name));
  if (own === 'tuple' || own === 'callable' || own === 'text') return own;
  if (usage.fields.size > 0) return 'map';
  if (own) return own;
  const shared = findKind(usage);
  if (hints.has('sequence') || hints.has('indexed'))
    return shared === 'text' || shared === 'map' ? shared : guessSequence(usage);
  if (shared) return shared;
  return hints.has('printed')
    ? 'text'
    : hints.has('tested') && usage.peers.size + usage.alternatives.size === 0
      ? 'bool'
      : undefined;
}

function guessMain(usage: Usage, guesser: Guesser, depth: number): Shape {
  const declared = guesser.readDeclared(usage, depth);
  if (declared) return declared;
  const kind = findMainKind(usage);
  if (
    usage.attributes.size > 0 &&
    !/^(text|list|set)$/.test(kind ?? '') &&
    !(kind === 'map' && guesser.isPython)
  ) {
    return {
      kind: 'record',
      form: 'object',
      fields: guessFields(new Map([...usage.fields, ...usage.attributes]), guesser, depth),
    };
  }
  return guessOfKind(kind ?? 'number', usage, guesser, depth);
}

export function guessShape(usage: Usage, guesser: Guesser, depth = 0): Shape {
  if (depth > MAX_DEPTH) return NULL_SHAPE;
  const tested = new Set(usage.alternatives);
  // A test of the type needs a value that fails it, too.
  if ([...tested].some((kind) => !/^(null|undefined|nan)$/.test(kind)))
    tested.add(tested.has('text') ? 'number' : 'text');
  if (usage.hints.has('coerced')) tested.add('number').add('text').add('null');
  const main = guessMain(usage, guesser, depth);
  const canBeFalsy = main.kind !== 'record' && (guesser.isPython || main.kind !== 'list');
  if (usage.hints.has('tested') && main.kind !== 'bool' && (!canBeFalsy || !guesser.isPython))
    tested.add('null');
  const others = [...tested].map((kind): Shape =>
    kind === 'float' || kind === 'int' ? { kind } : guessOfKind(kind, usage, guesser, depth),
  );
  return unionOf([main, ...others]);
}
