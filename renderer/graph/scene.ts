/** Chooses the part of a graph that is small enough to read. */
import {
  groupLinks,
  measureDistances,
  type CallGraph,
  type CallNode,
  type Direction,
  type Link,
} from '../../shared/call-graph.ts';
import type { ImportGraph } from '../../shared/protocol/analysis.ts';
import { plural } from '../../shared/text.ts';
import { isUnder } from '../intel/breadcrumbs.tsx';
import type { Focus } from './store.ts';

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

/** Below this, a call is drawn dashed and can be hidden. */
const SURE = 0.8;

const splitPath = (path: string): [string, string] => [
  path.slice(0, Math.max(0, path.lastIndexOf('/'))),
  path.slice(path.lastIndexOf('/') + 1),
];

/** Takes callers and callees in turn, so that a crowd on one side does not hide the other. */
function pickAround<Edge extends Link>(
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

/** A function with a fair number of both callers and callees shows best what the view is for. */
function pickStart({ nodes, edges }: CallGraph): CallNode | undefined {
  const sure = edges.filter(({ confidence }) => confidence >= SURE);
  const [callers, callees] = [groupLinks(sure, 'callee'), groupLinks(sure, 'caller')];
  const rate = (count = 0): number => (count > 10 ? 4 : count) + 0.5;
  const worthOf = ({ id }: CallNode): number =>
    (rate(callers.get(id)?.length) * rate(callees.get(id)?.length)) / (/test|spec|</i.test(id) ? 10 : 1);
  return nodes.reduce<CallNode | undefined>(
    (best, node) => (best && worthOf(best) >= worthOf(node) ? best : node),
    undefined,
  );
}

export function findCenter(
  graph: CallGraph,
  { id, file, line = 1 }: Focus & { kind: 'calls' },
): CallNode | undefined {
  const around = graph.nodes.filter(
    (node) => node.file === file && node.line <= line && line <= node.end_line,
  );
  const innermost = around
    .sort((a, b) => a.line - b.line || Number(b.name === '<module>') - Number(a.name === '<module>'))
    .at(-1);
  return graph.nodes.find((node) => node.id === id) ?? innermost ?? pickStart(graph);
}

export function frameCalls(graph: CallGraph, center: string, reach: Reach, showsGuesses: boolean): Scene {
  const byId = new Map(graph.nodes.map((node) => [node.id, node]));
  const allowed = graph.edges
    .filter(({ confidence }) => showsGuesses || confidence >= SURE)
    .sort((a, b) => b.confidence - a.confidence);
  const { ids, edges, hidden } = pickAround(allowed, center, reach);
  const nodes = ids
    .flatMap((id) => byId.get(id) ?? [])
    .map(({ id, name, file, line }): SceneNode => ({
      id,
      kind: 'function',
      title: name === '<module>' ? 'top level' : name.split('.').slice(-2).join('.'),
      detail: `${splitPath(file)[1]}:${line}`,
      file,
      line,
    }));
  return {
    nodes,
    hidden,
    center: nodes[0],
    edges: edges.map(({ caller, callee, confidence, line }) => {
      const place = { file: byId.get(caller)?.file ?? '', line };
      return {
        caller,
        callee,
        place,
        style: confidence < SURE ? 'weak' : 'plain',
        title: `${place.file}:${line}, confidence ${confidence}`,
      };
    }),
  };
}

function listImports({ edges, cycles }: ImportGraph): SceneEdge[] {
  const cyclic = new Set(
    cycles.flatMap((cycle) =>
      cycle.map((file, position) => `${file}\n${cycle[(position + 1) % cycle.length]}`),
    ),
  );
  return edges.map(({ from, to, line, deferred }) => ({
    caller: from,
    callee: to,
    place: { file: from, line },
    title: `${from}:${line}`,
    style: cyclic.has(`${from}\n${to}`) ? 'cycle' : deferred ? 'weak' : 'plain',
  }));
}

/** Marks the links that a longer path implies or that do not run on loading. Without them the layers of a folder show. */
function markImplied(edges: SceneEdge[]): SceneEdge[] {
  let kept = edges.filter(({ style }) => style !== 'weak');
  for (const edge of kept) {
    const others = kept.filter((other) => other !== edge);
    if (
      edge.style !== 'cycle' &&
      measureDistances(others, [edge.caller], 'outgoing', Infinity).has(edge.callee)
    )
      kept = others;
  }
  // What has no other link keeps one of those.
  const linked = new Set(kept.flatMap(({ caller, callee }) => [caller, callee]));
  return edges.map((edge) => {
    if (kept.includes(edge)) return edge;
    const isImplied = linked.has(edge.caller) && linked.has(edge.callee);
    linked.add(edge.caller).add(edge.callee);
    return { ...edge, isImplied };
  });
}

/** What is directly in a folder, with the imports between those files and folders. */
function frameFolder(graph: ImportGraph, folder: string, limit: number): Scene {
  const depth = folder === '' ? 1 : folder.split('/').length + 1;
  const groupOf = (file: string): string => file.split('/').slice(0, depth).join('/');
  const groups = new Map<string, ImportGraph['files']>();
  for (const each of graph.files.filter(({ file }) => isUnder(folder, file))) {
    groups.set(groupOf(each.file), [...(groups.get(groupOf(each.file)) ?? []), each]);
  }
  const [only] = groups.keys();
  if (groups.size === 1 && only !== undefined && groups.get(only)?.[0]?.file !== only)
    return frameFolder(graph, only, limit);

  const links = new Map<string, SceneEdge>();
  for (const edge of listImports(graph)) {
    const [caller, callee] = [groupOf(edge.caller), groupOf(edge.callee)];
    const known = links.get(`${caller}\n${callee}`);
    if (caller === callee || !groups.has(caller) || !groups.has(callee)) continue;
    if (!known || known.style === 'weak' || edge.style === 'cycle')
      links.set(`${caller}\n${callee}`, { ...edge, caller, callee });
  }
  const [from, to] = [groupLinks([...links.values()], 'caller'), groupLinks([...links.values()], 'callee')];
  const degreeOf = (id: string): number => (from.get(id)?.length ?? 0) + (to.get(id)?.length ?? 0);
  const shown = new Map([...groups].sort(([a], [b]) => degreeOf(b) - degreeOf(a)).slice(0, limit));
  const nodes = [...shown].map(([id, files]): SceneNode => {
    const lines = plural(
      files.reduce((sum, file) => sum + file.lines, 0),
      'line',
    );
    const title = splitPath(id)[1] || id;
    return files[0]?.file === id
      ? { id, kind: 'file', title, detail: lines, file: id }
      : { id, kind: 'folder', title, detail: plural(files.length, 'file') };
  });
  const edges = [...links.values()].filter(({ caller, callee }) => shown.has(caller) && shown.has(callee));
  return { nodes, edges: markImplied(edges), hidden: groups.size - shown.size };
}

export function frameImports(graph: ImportGraph, path: string, reach: Reach): Scene {
  if (!graph.files.some(({ file }) => file === path)) return frameFolder(graph, path, reach.limit);
  const { ids, edges, hidden } = pickAround(listImports(graph), path, reach);
  const nodes = ids.map((id): SceneNode => ({
    id,
    kind: 'file',
    title: splitPath(id)[1],
    detail: splitPath(id)[0] || '.',
    file: id,
  }));
  return { nodes, edges, hidden, center: nodes[0] };
}
