/** Chooses the part of a graph that is small enough to read. */
import { measureDistances, type Direction, type Link } from '../../shared/call-graph.ts';

export interface SceneNode {
  id: string;
  kind: 'function' | 'file' | 'folder';
  title: string;
  detail: string;
  line?: number;
  /** Absent for a folder. */
  file?: string;
}

export interface SceneEdge extends Link {
  style: 'plain' | 'weak' | 'cycle';
  title: string;
  /** Drawn only while one of its ends is pointed at. */
  isImplied?: boolean;
  /** Where the call or import is written. */
  place: { file: string; line: number };
}

export interface Scene {
  nodes: SceneNode[];
  edges: SceneEdge[];
  center?: SceneNode;
  /** How many more would have been shown. */
  hidden: number;
}

export interface Reach {
  direction: Direction;
  depth: number;
  /** The most nodes to show. */
  limit: number;
}

/** Takes callers and callees in turn, so that a crowd on one side does not hide the other. */
export function pickAround<Edge extends Link>(
  edges: Edge[],
  center: string,
  { direction, depth, limit }: Reach,
): { ids: string[]; edges: Edge[]; hidden: number } {
  const measure = (side: Direction): Map<string, number> =>
    measureDistances(edges, [center], side, direction === 'both' || direction === side ? depth : 0);
  const [below, above] = [measure('outgoing'), measure('incoming')];
  const ranked = [below, above].flatMap((side) =>
    [...side].map(([id, distance], position) => ({ id, distance, position })),
  );
  const all = new Set(
    ranked.sort((a, b) => a.distance - b.distance || a.position - b.position).map(({ id }) => id),
  );
  const ids = [...all].slice(0, limit);
  const kept = new Set(ids);
  // Only the steps away from the centre: the links among its neighbours would bury them.
  const isStep = (side: Map<string, number>, near: string, far: string): boolean =>
    side.has(near) &&
    side.has(far) &&
    ((side.get(near) ?? 0) + 1 === side.get(far) || (near === center && far === center));
  const steps = edges.filter(
    ({ caller, callee }) =>
      kept.has(caller) &&
      kept.has(callee) &&
      (isStep(below, caller, callee) || isStep(above, callee, caller)),
  );
  return { ids, edges: steps, hidden: all.size - ids.length };
}
