// From what each call may reach to the edges that are worth showing.
import type { CallEdge } from '../../../shared/call-graph.ts';
import type { FunctionIr } from '../ir/nodes.ts';
import type { Site } from './values.ts';

/** A call with more callees than this is a table, a wide hierarchy, or values merged from unrelated calls. */
const MAX_CONFIDENT_CALLEES = 8;
const CROWDED_CONFIDENCE = 0.5;
/** A real table is called through from few places. The same crowd at many places has been merged. */
const MAX_CROWD = 24;
const MAX_CALLS_OF_CROWD = 4;

/** Operators are applied to every kind of data, so there a few callees already mean that values were merged. */
const MAX_IMPLIED_CALLEES = 4;

type Callee = [FunctionIr, number];

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

function listCallees({ callees = new Map<FunctionIr, number>() }: Site): Callee[] {
  // Overloads share an id. The first found is the surest.
  return [...new Map([...callees].reverse().map((callee) => [callee[0].id, callee])).values()].reverse();
}

/** The method that all the other callees override, if there is one. */
function findOverridden([first, ...others]: Callee[]): Callee | undefined {
  return first && others.every(([{ name }, confidence]) => name === first[0].name && confidence < first[1])
    ? first
    : undefined;
}

const describeCrowd = (callees: Callee[]): string =>
  callees.map(([{ id }]) => id).reduce((a, b) => (a < b ? a : b));

export function listEdges(sites: Site[]): { edges: CallEdge[]; mergedCalls: number } {
  const edges = new Map<string, CallEdge>();
  function add(caller: FunctionIr, line: number, [callee, confidence]: Callee): void {
    const key = `${caller.id}\n${callee.id}`;
    const known = edges.get(key);
    if (!known || (confidence - known.confidence || known.line - line) > 0) {
      edges.set(key, { caller: caller.id, callee: callee.id, confidence, line });
    }
  }

  const crowds = new Map<string, (() => void)[]>();
  let mergedCalls = 0;
  for (const site of sites) {
    const all = listCallees(site);
    const concrete = all.filter(([callee]) => !callee.isAbstract);
    const callees = concrete.length > 0 ? concrete : all;
    const isCrowded = callees.length > MAX_CONFIDENT_CALLEES;
    const overridden = isCrowded && findOverridden(all);
    const addAll = (): void => {
      for (const [callee, confidence] of callees) {
        add(site.caller, site.line, [
          callee,
          isCrowded ? Math.min(confidence, CROWDED_CONFIDENCE) : confidence,
        ]);
      }
    };
    if (overridden) {
      // Passing through the declaration keeps every path, without an edge from each caller to each override.
      add(site.caller, site.line, overridden);
      for (const callee of all.slice(1)) add(overridden[0], overridden[0].line, callee);
    } else if (site.isImplied && callees.length > MAX_IMPLIED_CALLEES) {
      mergedCalls++;
    } else if (callees.length > MAX_CROWD) {
      const key = describeCrowd(callees);
      crowds.set(key, [...(crowds.get(key) ?? []), addAll]);
    } else addAll();
  }
  for (const calls of crowds.values()) {
    if (calls.length > MAX_CALLS_OF_CROWD) mergedCalls += calls.length;
    else for (const addAll of calls) addAll();
  }
  const sorted = [...edges.values()].sort(
    (a, b) => compare(a.caller, b.caller) || a.line - b.line || compare(a.callee, b.callee),
  );
  return { edges: sorted, mergedCalls };
}
