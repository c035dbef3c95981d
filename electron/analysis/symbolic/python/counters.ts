// `defaultdict`, `Counter` and `frozenset`. Each offers only what it is known to do, and is no plain dict or set.
import { unsupported } from '../run/trace.ts';
import { int, list, NULL, table, tuple, type Handle, type Table, type Value } from '../run/values.ts';
import { callValue, DICT_METHODS, measure, setIndex, slice, sortValues } from './collections.ts';
import { collectUnordered, contains, findKey, iterate } from './compare.ts';
import { findMethod, isGiven, type Functions, type Methods } from './core.ts';
import { binary, toSet } from './operators.ts';

function wrap(name: string, content: Value): Handle {
  return {
    kind: 'handle',
    name,
    iterate: () => iterate(content),
    length: () => measure(content),
    contains: (item) => contains(content, item),
  };
}

function wrapDict(
  name: string,
  dict: Table,
  findMissing: (key: Value) => Value,
  methods: Methods<Table> = {},
): Handle {
  return {
    ...wrap(name, dict),
    dict,
    index: (key) => findKey(dict, key)?.value ?? findMissing(key),
    member: (member) =>
      findMethod(/^(get|keys|values|items|pop)$/.test(member) ? DICT_METHODS : methods, dict, member),
  };
}

const COUNTER_METHODS: Methods<Table> = {
  'most_common(n?)'(self, amount) {
    const countOf: Value = {
      kind: 'function',
      name: 'count',
      call: ([pair = NULL]) => [...iterate(pair)][1] ?? NULL,
    };
    const pairs = list(
      sortValues(
        self.entries.map(({ key, value }) => tuple([key, value])),
        countOf,
        int(1),
      ),
    );
    return isGiven(amount) ? slice(pairs, [NULL, binary('*', amount, binary('>', amount, int(0)))]) : pairs;
  },
};

export const COLLECTIONS_FUNCTIONS: Functions = {
  'defaultdict(factory)'(factory) {
    const dict = table('dict');
    if (factory.kind !== 'function') unsupported('this `defaultdict`');
    return wrapDict('a defaultdict', dict, (key) => {
      const value = callValue(factory, []);
      setIndex(dict, key, value);
      return value;
    });
  },
  'Counter(items?)'(items = tuple([])) {
    const dict = table('dict');
    if (items.kind === 'table' || items.kind === 'null' || (items.kind === 'handle' && items.dict))
      unsupported('a `Counter` of counts');
    for (const item of iterate(items))
      setIndex(dict, item, binary('+', findKey(dict, item)?.value ?? int(0), int(1)));
    return wrapDict('a Counter', dict, () => int(0), COUNTER_METHODS);
  },
};

export const createFrozenSet = (items: Value): Value => wrap('frozenset', toSet(collectUnordered(items)));
