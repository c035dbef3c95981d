// The operations that match and replace, and what they establish about untrusted text.
import { BIT } from '../models/kinds.ts';
import type { Operation } from '../models/schema.ts';
import {
  findSafetyBesideText,
  findSafetyOfMatch,
  findSafetyOfNoMatch,
  findSafetyWithoutText,
  type Regex,
} from './characters.ts';
import type { Operate } from './conditions.ts';
import { createOpaque } from './externals.ts';
import { checksOn, deriveWitnesses } from './guards.ts';
import { addToRest, createList, createObject, findOwnTaints, findTaints } from './heap.ts';
import type { Machine } from './machine.ts';
import { deriveTaints } from './taint.ts';
import { concatenate } from './text.ts';
import {
  findLikelyText,
  isCallable,
  isObject,
  open,
  UNKNOWN,
  unknownWith,
  valueOf,
  withTaints,
  type Value,
} from './values.ts';

function findRegex(value: Value | undefined): Regex | undefined {
  const source = findLikelyText(value);
  const objects = value?.atoms.filter(isObject) ?? [];
  return source === undefined
    ? objects.length === 1
      ? objects[0]?.regex
      : undefined
    : { source, flags: '' };
}

const matchWith =
  (anchors: 'none' | 'start' | 'both'): Operate =>
  (machine, [pattern, text = UNKNOWN]) => {
    const taints = findOwnTaints(text);
    const regex = taints.length > 0 ? findRegex(pattern) : undefined;
    const matched = regex ? findSafetyOfMatch(machine.catalog, regex, anchors) : 0;
    const unmatched = regex && anchors === 'none' ? findSafetyOfNoMatch(machine.catalog, regex) : 0;
    // What is taken from a match holds only what the expression allows.
    const parts = deriveTaints(
      taints,
      undefined,
      regex ? findSafetyOfMatch(machine.catalog, regex, 'both') : 0,
    );
    return {
      ...createOpaque(machine, '$match', parts),
      implies: { whenTrue: checksOn(taints, matched), whenFalse: checksOn(taints, unmatched) },
    };
  };

/** What is known of a text once every match of the expression, or every `part`, has been replaced. */
function findSafetyOfRemoval(
  machine: Machine,
  regex: Regex | undefined,
  part: string | undefined,
  isEverywhere: boolean,
): number {
  if (regex)
    return isEverywhere || regex.flags.includes('g') ? findSafetyOfNoMatch(machine.catalog, regex) : 0;
  // Taking out `../` once can leave another behind.
  return part !== undefined && isEverywhere && !part.includes('./')
    ? findSafetyWithoutText(machine.catalog, part)
    : 0;
}

function replace(
  machine: Machine,
  [text = UNKNOWN, pattern, replacement = UNKNOWN]: Value[],
  isRegex: boolean,
  isEverywhere: boolean,
): Value {
  const [part, inserted] = [findLikelyText(pattern), findLikelyText(replacement)];
  const regex = isRegex || part === undefined ? findRegex(pattern) : undefined;
  let bits = findSafetyOfRemoval(machine, regex, part, isEverywhere);
  if (inserted !== undefined && /[<"]|\$[&\d]/.test(inserted)) bits &= BIT.header | BIT.log;
  const own = findOwnTaints(text);
  // As in `name.replace('-', '').isalnum()`, which is a check of `name`.
  if (own.length > 0 && !regex && part !== undefined && inserted === '')
    return unknownWith(deriveWitnesses(own, findSafetyBesideText(machine.catalog, part), bits | BIT.text));
  const added = replacement.atoms.some(isCallable) ? UNKNOWN : replacement;
  const [head, tail] = part ? (findLikelyText(text)?.split(part, 2) ?? []) : [];
  return open(
    concatenate(
      tail === undefined
        ? [unknownWith(deriveTaints(own, undefined, bits)), unknownWith(findTaints(added))]
        : [valueOf(head), added, valueOf(tail), UNKNOWN],
    ),
  );
}

const compile: Operate = (machine, [source, flags]) => {
  const regex = createObject(machine, 'opaque', '$regex');
  const text = findLikelyText(source);
  const isMultiline = flags?.atoms.some((atom) => isObject(atom) && /\.M(ULTILINE)?$/.test(atom.type ?? ''));
  if (text !== undefined)
    regex.regex = { source: text, flags: isMultiline ? 'm' : (findLikelyText(flags) ?? '') };
  return valueOf(regex);
};

export const REGEX_OPERATIONS: Partial<Record<Operation, Operate>> = {
  replace: (machine, operands) => replace(machine, operands, false, true),
  'replace-first': (machine, operands) => replace(machine, operands, false, false),
  'replace-matches': (machine, operands) => replace(machine, operands, true, true),
  regex: compile,
  match: matchWith('none'),
  'match-start': matchWith('start'),
  'match-whole': matchWith('both'),
  matcher: (machine, [pattern, text = UNKNOWN], call) => {
    const [whole, part] = [matchWith('both'), matchWith('none')].map(
      (match) => match(machine, [pattern ?? UNKNOWN, text], call) ?? UNKNOWN,
    );
    const matcher = Object.assign(
      createList(machine, [withTaints(whole ?? UNKNOWN, []), withTaints(part ?? UNKNOWN, [])]),
      { type: '$matcher' },
    );
    addToRest(machine, matcher, unknownWith(whole?.taints ?? []));
    return valueOf(matcher);
  },
};
