import { groupLinks, measureDistances, type CallEdge, type CallNode } from '../../../shared/call-graph.ts';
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
const MAX_DRAWN_EDGES = 200;
/** Below this an edge is drawn dotted. */
const SURE = 0.9;

/** Draws the first of the nodes. Names stay text: all that Mermaid could read as markup is written by its code. */
export function drawMermaid(nodes: readonly CallNode[], edges: readonly CallEdge[]): string {
  const keys = new Map(nodes.slice(0, MAX_DRAWN_NODES).map(({ id }, position) => [id, `n${position}`]));
  const escape = (text: string): string =>
    text.replace(/[^\p{L}\p{N}_./: -]/gu, (character) => `#${character.codePointAt(0)};`);
  const links = edges
    .filter(({ caller, callee }) => keys.has(caller) && keys.has(callee))
    .slice(0, MAX_DRAWN_EDGES);
  const hidden = edges.length - links.length;
  return [
    'graph TD',
    ...[...keys].map(([id, key]) => `  ${key}["${escape(id)}"]`),
    ...links.map(
      ({ caller, callee, confidence }) =>
        `  ${keys.get(caller)} ${confidence < SURE ? '-.->' : '-->'} ${keys.get(callee)}`,
    ),
    ...(hidden > 0 ? [`  %% ${hidden} more calls are not drawn`] : []),
  ].join('\n');
}
