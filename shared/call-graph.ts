export interface CallNode {
  /** `path/file.py:Class.method`. */
  id: string;
  /** The id without its file. */
  name: string;
  file: string;
  line: number;
  end_line: number;
}

export interface CallEdge {
  caller: string;
  callee: string;
  /** 1 where the callee follows from the code; less for each kind of assumption. */
  confidence: number;
  /** Of the first such call, in the caller's file. */
  line: number;
}

export interface CallGraph {
  nodes: CallNode[];
  edges: CallEdge[];
  /** Calls whose callee is unknown: neither in the project nor known to be outside it. */
  unresolvedCalls: number;
  /** Each budget that was reached, in words. */
  limits: string[];
}

export type Direction = 'outgoing' | 'incoming' | 'both';

export interface Link {
  caller: string;
  callee: string;
}

export function groupLinks<Edge extends Link>(edges: readonly Edge[], by: keyof Link): Map<string, Edge[]> {
  const groups = new Map<string, Edge[]>();
  for (const edge of edges) {
    const group = groups.get(edge[by]);
    if (group) group.push(edge);
    else groups.set(edge[by], [edge]);
  }
  return groups;
}

/**
 * How many steps each node is from the nearest start, nearest first and otherwise in the order of the edges.
 * `both` gives callers of callers and callees of callees, and not the other callees of a caller.
 */
export function measureDistances(
  edges: readonly Link[],
  starts: string[],
  direction: Direction,
  limit: number,
): Map<string, number> {
  if (direction === 'both') {
    const both = [
      ...measureDistances(edges, starts, 'outgoing', limit),
      ...measureDistances(edges, starts, 'incoming', limit),
    ];
    const nearest = new Map<string, number>();
    for (const [id, distance] of both.sort((a, b) => a[1] - b[1]))
      if (!nearest.has(id)) nearest.set(id, distance);
    return nearest;
  }
  const [from, to] =
    direction === 'outgoing' ? (['caller', 'callee'] as const) : (['callee', 'caller'] as const);
  const links = groupLinks(edges, from);
  const distances = new Map(starts.map((id) => [id, 0]));
  for (const [id, distance] of distances) {
    if (distance >= limit) break;
    for (const link of links.get(id) ?? [])
      if (!distances.has(link[to])) distances.set(link[to], distance + 1);
  }
  return distances;
}
