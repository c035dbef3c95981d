import { groupLinks, measureDistances, type CallEdge, type CallNode } from '../../../shared/call-graph.ts';
import { drawGraph } from '../../../shared/mermaid.ts';
import { findCycles } from '../index/cycles.ts';

const MAX_PATHS = 20;
const MAX_PATH_STEPS = 100_000;

/** Paths without repeats from any start to any end, shortest first. */
export function findPaths(
  edges: readonly CallEdge[],
  starts: string[],
  ends: string[],
  depth: number,
): { paths: string[][]; isComplete: boolean } {
  const remaining = measureDistances(edges, ends, 'incoming', depth);
  const calls = groupLinks(edges, 'caller');
  const paths: string[][] = [];
  let steps = 0;
  const isSpent = (): boolean => paths.length > MAX_PATHS || steps > MAX_PATH_STEPS;
  function extend(path: string[], id: string, left: number): void {
    steps++;
    if (isSpent() || (remaining.get(id) ?? Infinity) > left) return;
    if (left === 0) return void paths.push([...path, id]);
    if (path.includes(id) || (path.length > 0 && ends.includes(id))) return;
    for (const { callee } of calls.get(id) ?? []) extend([...path, id], callee, left - 1);
  }
  for (let length = 1; length <= Math.min(depth, remaining.size); length++)
    for (const start of starts) extend([], start, length);
  return { paths: paths.slice(0, MAX_PATHS), isComplete: !isSpent() };
}

/** Each function of a cycle calls the next, and the last the first. A guess does not make a function recursive. */
export function findRecursion(edges: readonly CallEdge[]): string[][] {
  const sure = edges.filter(({ confidence }) => confidence > 0.5);
  const direct = sure.filter(({ caller, callee }) => caller === callee).map(({ caller }) => [caller]);
  const calls = [
    ...groupLinks(
      sure.filter(({ caller, callee }) => caller !== callee),
      'caller',
    ),
  ];
  return [
    ...findCycles(new Map(calls.map(([id, made]) => [id, made.map(({ callee }) => callee)]))),
    ...direct,
  ];
}

/** The nodes that take part in most calls come first. */
export function rankByDegree(nodes: readonly CallNode[], edges: readonly CallEdge[]): CallNode[] {
  const degrees = new Map<string, number>();
  for (const { caller, callee, confidence } of edges) {
    for (const id of [caller, callee]) degrees.set(id, (degrees.get(id) ?? 0) + confidence);
  }
  return nodes.toSorted((a, b) => (degrees.get(b.id) ?? 0) - (degrees.get(a.id) ?? 0));
}

const MAX_DRAWN_NODES = 60;
/** Below this an edge is drawn dotted. */
const SURE = 0.9;

export function drawCalls(nodes: readonly CallNode[], edges: readonly CallEdge[]): string {
  return drawGraph(
    nodes.slice(0, MAX_DRAWN_NODES).map(({ id }) => id),
    edges.map(({ caller, callee, confidence }) => ({ from: caller, to: callee, dotted: confidence < SURE })),
  );
}
