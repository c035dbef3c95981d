const tables = new WeakMap<object, ReadonlyMap<string, unknown>>();

/** A language's rules by type of node, as a map that is made once. */
export function toTable<Rule>(rules: Record<string, Rule>): ReadonlyMap<string, Rule> {
  const table = tables.get(rules) ?? new Map(Object.entries(rules));
  tables.set(rules, table);
  return table as ReadonlyMap<string, Rule>;
}
