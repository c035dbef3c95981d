// Whether two calls came to the same thing, as a decision that the explorer can try to turn round.
import { equalLists, equalTables } from './run/tables.ts';
import { equalTexts } from './run/text.ts';
import { decide, unsupported } from './run/trace.ts';
import { isScalar, list, type Scalar, type Table, type Value } from './run/values.ts';
import { all, choose, constant, equal, FALSE, isSpecial, ONE, TRUE, ZERO, type Term } from './solve/terms.ts';
import type { Call, Ending } from './subject.ts';

/** `subtle` is a difference that `==` on the results would miss: of type, of message, or in the arguments. */
export type Sameness = 'same' | 'plain' | 'subtle' | 'logs';

const toNumber = ({ kind, term }: Scalar): Term => (kind === 'bool' ? choose(term, ONE, ZERO) : term);

function areSameScalars(left: Scalar, right: Scalar, isStrict: boolean): Term {
  if (isStrict && left.kind !== right.kind) return FALSE;
  if (isSpecial(left.term) && isSpecial(right.term))
    return constant(Object.is(left.term.value, right.term.value));
  return left.kind === right.kind ? equal(left.term, right.term) : equal(toNumber(left), toNumber(right));
}

/** By value: the order of keys, and which object holds a value, do not count. */
function areSame(left: Value, right: Value, isStrict: boolean): Term {
  const areSameInside = (one: Value, other: Value): Term => areSame(one, other, isStrict);
  if ([left, right].some(({ kind }) => kind === 'function' || kind === 'class' || kind === 'handle'))
    unsupported('comparing such results');
  if (isScalar(left) && isScalar(right)) return areSameScalars(left, right, isStrict);
  if (left.kind === 'text' && right.kind === 'text') return equalTexts(left, right);
  if (left.kind === 'list' && right.kind === 'list') {
    return left.pending && left.pending.key === right.pending?.key
      ? TRUE
      : equalLists(left, right, areSameInside);
  }
  if (left.kind !== 'table' || right.kind !== 'table') return constant(left.kind === right.kind);
  if ([left, right].some((each) => each.message ?? (each.class && !each.class.ir)))
    unsupported('comparing such results');
  return left.form === right.form && left.class?.name === right.class?.name
    ? equalTables(left, right, areSameInside)
    : FALSE;
}

const isError = (value: Value): value is Table & Required<Pick<Table, 'message'>> =>
  value.kind === 'table' && !!value.message;

function compareThrows(before: Ending & { kind: 'throws' }, after: Ending & { kind: 'throws' }): Sameness {
  const [old, now] = [before.thrown.value, after.thrown.value];
  if (!isError(old) || !isError(now)) {
    return !isError(old) && !isError(now) && decide(areSame(old, now, true)) ? 'same' : 'plain';
  }
  if (old.class?.name !== now.class?.name) return 'plain';
  if (before.message && after.message && !decide(equalTexts(before.message, after.message))) return 'subtle';
  const isWorded =
    !!(before.message && after.message) || (old.message === 'hidden' && now.message === 'hidden');
  const areArgumentsSame =
    Array.isArray(old.message) &&
    Array.isArray(now.message) &&
    decide(areSame(list(old.message), list(now.message), true));
  const areFieldsSame = decide(equalTables(old, now, (one, other) => areSame(one, other, true)));
  return (isWorded || areArgumentsSame) && areFieldsSame
    ? 'same'
    : unsupported('comparing the details of these exceptions');
}

function compareEndings(before: Ending, after: Ending): Sameness {
  if (before.kind === 'throws' && after.kind === 'throws') return compareThrows(before, after);
  if (
    before.kind !== 'returns' ||
    after.kind !== 'returns' ||
    !decide(areSame(before.value, after.value, false))
  )
    return 'plain';
  return decide(areSame(before.value, after.value, true)) ? 'same' : 'subtle';
}

/** Neither call was stopped. */
export function compareCalls(before: Call, after: Call): Sameness {
  const endings = compareEndings(before.ending, after.ending);
  if (endings !== 'same') return endings;
  const valuesOf = (call: Call): Value => list(call.given.map(({ value }) => value));
  if (!decide(areSame(valuesOf(before), valuesOf(after), true))) return 'subtle';
  const areLogsSame = (): Term =>
    all(
      before.effects.map(({ name, values }, at) =>
        name === after.effects[at]?.name
          ? areSame(list(values), list(after.effects[at].values), true)
          : FALSE,
      ),
    );
  return before.effects.length === after.effects.length && decide(areLogsSame()) ? 'same' : 'logs';
}
