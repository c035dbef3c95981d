/** The small part of Cypher that picks functions out of a neighbourhood. */
import type { CallNode, Link } from '../../../shared/call-graph.ts';
import { LatheError } from '../../../shared/errors.ts';

type Neighbour = CallNode & { depth: number };
type Value = string | number;

const FIELDS = ['id', 'name', 'file', 'line', 'end_line', 'depth'] as const;

const TESTS: Record<string, (actual: Value, wanted: Value) => boolean> = {
  '=': (actual, wanted) => actual === wanted,
  '!=': (actual, wanted) => actual !== wanted,
  '<>': (actual, wanted) => actual !== wanted,
  '<': (actual, wanted) => actual < wanted,
  '<=': (actual, wanted) => actual <= wanted,
  '>': (actual, wanted) => actual > wanted,
  '>=': (actual, wanted) => actual >= wanted,
  contains: (actual, wanted) => String(actual).includes(String(wanted)),
  starts_with: (actual, wanted) => String(actual).startsWith(String(wanted)),
  ends_with: (actual, wanted) => String(actual).endsWith(String(wanted)),
  matches: (actual, wanted) => new RegExp(String(wanted)).test(String(actual)),
};

/** `end` is 0 for the only function of a pattern, or for the caller; 1 for the callee. */
interface Field {
  end: number;
  name: (typeof FIELDS)[number];
}

export interface NodeQuery {
  isCall: boolean;
  /** Any one of the lists must hold, all of it. */
  conditions: { field: Field; test: string; value: Value }[][];
  returned: number[];
  order?: { field: Field; isDescending: boolean };
  limit?: number;
}

const NODE = String.raw`\(\s*(\w*)\s*(?::\s*function\s*)?\)`;
const PATTERN = String.raw`match\s*${NODE}(?:\s*(<?)-(?:\[\s*(?::\s*calls\s*)?\])?-(>?)\s*${NODE})?`;
const FIELD = String.raw`(?:(\w+)\.)?(\w+)`;
const CONDITION = String.raw`${FIELD}\s*(<=|>=|<>|!=|[=<>]|contains|matches|(?:starts|ends)[ _]with)\s*('[^']*'|"[^"]*"|\d+)`;

interface Reader {
  /** The groups of `source`, if the text goes on with it. */
  take(this: void, source: string): string[] | undefined;
  expect(this: void, source: string, what: string): string[];
}

function startReading(text: string): Reader {
  let rest = text.trim();
  function take(source: string): string[] | undefined {
    const match = new RegExp(`^${source}\\s*`, 'i').exec(rest);
    if (match) rest = rest.slice(match[0].length);
    return match?.slice(1);
  }
  return {
    take,
    expect(source, what) {
      const groups = take(source);
      if (!groups) throw new LatheError(`Expected ${what} at "${rest.slice(0, 30)}".`);
      return groups;
    },
  };
}

/** The caller's comes first. */
function readVariables({ take }: Reader): string[] {
  const [left = '', back, forth, right] = take(PATTERN) ?? [];
  if (right === undefined) return [left];
  if (Boolean(back) === Boolean(forth)) throw new LatheError('An arrow needs one head.');
  return back ? [right, left] : [left, right];
}

/** Where there is one function, it need not be named. */
function findEnd(variables: string[], variable?: string): number {
  const end = variables.length === 1 && !(variable && variables[0]) ? 0 : variables.indexOf(variable ?? '?');
  if (end < 0) throw new LatheError(`Expected one of the pattern's variables: ${variables.join(', ')}.`);
  return end;
}

function toField(variables: string[], variable?: string, spelling?: string): Field {
  const name = FIELDS.find((field) => field === spelling);
  if (!name) throw new LatheError(`There is no field "${spelling}". The fields: ${FIELDS.join(', ')}.`);
  return { end: findEnd(variables, variable), name };
}

function readConditions({ take, expect }: Reader, variables: string[]): NodeQuery['conditions'] {
  const conditions: NodeQuery['conditions'] = [[]];
  for (let word = take('(where)\\b'); word; word = take('(and|or)\\b')) {
    if (word[0]?.toLowerCase() === 'or') conditions.push([]);
    const [variable, name, spelling = '', literal = ''] = expect(CONDITION, 'a condition');
    const value = /^\d/.test(literal) ? Number(literal) : literal.slice(1, -1);
    const test = spelling.toLowerCase().replace(' ', '_');
    // Tried once here, so that a bad regular expression is refused with the rest.
    TESTS[test]?.('', value);
    conditions.at(-1)?.push({ field: toField(variables, variable, name), test, value });
  }
  return conditions;
}

function readReturned({ take, expect }: Reader, variables: string[]): number[] {
  if (!take('return\\b') || take('\\*')) return [...variables.keys()];
  const returned: number[] = [];
  do returned.push(findEnd(variables, expect('(\\w+)(?:\\.\\w+)?', 'a variable')[0]));
  while (take(','));
  return returned;
}

/** Throws at the first part that it cannot read. */
export function parseNodeQuery(text: string): NodeQuery {
  const reader = startReading(text);
  const variables = readVariables(reader);
  const conditions = readConditions(reader, variables);
  const returned = readReturned(reader, variables);
  const order = reader.take(`order\\s+by\\s+${FIELD}(?:\\s+(asc|desc)\\b)?`);
  const [limit] = reader.take('limit\\s+(\\d+)') ?? [];
  reader.expect(';?$', 'MATCH, WHERE, RETURN, ORDER BY or LIMIT');
  return {
    isCall: variables.length === 2,
    conditions,
    returned,
    order: order && {
      field: toField(variables, order[0], order[1]),
      isDescending: /desc/i.test(order[2] ?? ''),
    },
    limit: limit === undefined ? undefined : Number(limit),
  };
}

export function runNodeQuery(
  query: NodeQuery,
  nodes: readonly Neighbour[],
  edges: readonly Link[],
): Neighbour[] {
  const { conditions, order, returned } = query;
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const candidates = query.isCall
    ? edges
        .map(({ caller, callee }) => [caller, callee].flatMap((id) => byId.get(id) ?? []))
        .filter((ends) => ends.length === 2)
    : nodes.map((node) => [node]);
  const read = (row: Neighbour[], { end, name }: Field): Value => row[end]?.[name] ?? '';
  const rows = candidates.filter((row) =>
    conditions.some((all) => all.every(({ field, test, value }) => TESTS[test]?.(read(row, field), value))),
  );
  if (order) {
    const { field, isDescending } = order;
    const compare = (a: Value, b: Value): number => Number(a > b) - Number(a < b);
    rows.sort((a, b) => compare(read(a, field), read(b, field)) * (isDescending ? -1 : 1));
  }
  return [...new Set(rows.slice(0, query.limit).flatMap((row) => returned.flatMap((end) => row[end] ?? [])))];
}
