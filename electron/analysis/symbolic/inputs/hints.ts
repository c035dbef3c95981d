// What the use of a built-in says about the values around it.
export type Hint =
  | ('int' | 'float' | 'number' | 'text' | 'bool' | 'list' | 'tuple' | 'set' | 'map' | 'callable')
  | ('null' | 'undefined' | 'nan')
  /** A list or text; a list, text or map; a map or text. */
  | ('sequence' | 'indexed' | 'searched')
  /** Likely to be a single character of text. */
  | 'character'
  /** Used as a condition; written into text; compared with `==`; a key that may be missing. */
  | ('tested' | 'printed' | 'coerced' | 'absent');

interface MethodHint {
  of: Hint;
  takes?: Hint | 'element' | 'texts';
  gives?: string;
}

function spread<Item>(rows: Record<string, Item>): Record<string, Item> {
  return Object.fromEntries(
    Object.entries(rows).flatMap(([names, item]) => names.split(' ').map((name) => [name, item])),
  );
}

export const METHOD_HINTS = spread<MethodHint>({
  'lower upper casefold title capitalize swapcase strip lstrip rstrip toLowerCase toUpperCase trim trimStart trimEnd':
    { of: 'text', gives: 'text' },
  'zfill ljust rjust center charAt substring substr repeat padStart padEnd': {
    of: 'text',
    takes: 'int',
    gives: 'text',
  },
  'replace replaceAll removeprefix removesuffix': { of: 'text', takes: 'text', gives: 'text' },
  'startswith endswith startsWith endsWith rfind': { of: 'text', takes: 'text' },
  'isdigit isalpha isalnum isspace isupper islower isdecimal isnumeric': { of: 'character' },
  'charCodeAt format encode localeCompare': { of: 'text' },
  'split rsplit splitlines partition rpartition': { of: 'text', takes: 'text', gives: 'texts' },
  'test exec search match fullmatch findall': { of: 'text', takes: 'text' },
  join: { of: 'list', takes: 'texts', gives: 'text' },
  'append push unshift remove': { of: 'list', takes: 'element' },
  'filter sort toSorted reverse toReversed concat extend': { of: 'list', gives: 'same' },
  'map flatMap forEach some every reduce reduceRight findIndex insert splice flat fill': { of: 'list' },
  'pop shift findLast': { of: 'list', gives: 'element' },
  'includes indexOf lastIndexOf index count': { of: 'sequence', takes: 'element' },
  find: { of: 'sequence', gives: 'element' },
  'slice copy': { of: 'sequence', gives: 'same' },
  at: { of: 'sequence', takes: 'int', gives: 'element' },
  'get has setdefault update keys hasOwnProperty': { of: 'map' },
  values: { of: 'map', gives: 'values' },
  items: { of: 'map', gives: 'pairs' },
  'add discard union intersection difference issubset': { of: 'set' },
  'toFixed is_integer': { of: 'float' },
  'toString toPrecision': { of: 'printed', gives: 'text' },
});

export const ARGUMENT_HINTS = spread<Hint>({
  'len sorted reversed enumerate zip list tuple set any all Counter Array.from Set': 'sequence',
  'sum min max': 'list',
  'range chr bin hex divmod Array': 'int',
  'abs round pow': 'number',
  ord: 'character',
  'parseInt parseFloat re.match re.search re.fullmatch re.sub re.findall re.split': 'text',
  'int float Number': 'printed',
  'dict Object.keys Object.values Object.entries': 'map',
});

export const RESULT_HINTS = spread<string>({
  'len ord int': 'int',
  'abs round pow float Number parseInt parseFloat': 'number',
  'chr bin hex re.sub': 'text',
  'sorted reversed list tuple set Array.from Set Object.values': 'values',
  'sum min max': 'element',
  enumerate: 'numbered',
  'Object.entries': 'pairs',
  'Object.keys re.findall re.split': 'texts',
  range: 'counts',
});

/** Names of types, as `isinstance` and `typeof` spell them, and functions that test for one. */
export const TYPE_TESTS = spread<Hint>({
  int: 'int',
  'float number': 'float',
  'str string': 'text',
  'bool boolean': 'bool',
  'list Array.isArray': 'list',
  'dict object': 'map',
  undefined: 'undefined',
  'isNaN isFinite Number.isNaN Number.isFinite math.isnan math.isinf math.isfinite': 'nan',
});
