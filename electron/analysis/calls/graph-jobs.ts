import {
  measureDistances,
  type CallEdge,
  type CallGraph,
  type CallNode,
  type Direction,
} from '../../../shared/call-graph.ts';
import type { SkippedFile } from '../../../shared/health.ts';
import { buildImportGraph } from '../index/import-graph.ts';
import type { ProjectView } from '../index/project-view.ts';
import type { JobContext } from '../jobs/job.ts';
import { findFunction, findFunctions } from './find-function.ts';
import { runNodeQuery, type NodeQuery } from './node-query.ts';
import { buildCallGraph } from './project-graph.ts';
import { drawCalls, findPaths, findRecursion, rankByDegree } from './queries.ts';

/** The last graph that this worker built, with every text that it was built from. */
let last:
  | { key: string; texts: Map<string, string | undefined>; graph: CallGraph; skipped: SkippedFile[] }
  | undefined;

interface Findings {
  skipped: SkippedFile[];
  limits: string[];
  unresolved_calls: number;
  mermaid: string;
}

const listFiles = (project: ProjectView, folder?: string): readonly string[] =>
  folder ? project.filesUnder(folder) : project.files();

function obtainGraph(
  folder: string | undefined,
  job: JobContext,
): { graph: CallGraph; skipped: SkippedFile[] } {
  const { project } = job;
  const key = [folder, ...project.roots, ...project.allFiles()].join('\n');
  if (last?.key === key && [...last.texts].every(([file, text]) => project.text(file) === text)) return last;
  const texts = new Map<string, string | undefined>();
  const text = (file: string): string | undefined => texts.set(file, project.text(file)).get(file);
  const files = listFiles(project, folder);
  const graph = buildCallGraph(files, { ...job, project: { ...project, text } });
  const built = { key, texts, graph, skipped: project.listSkipped(files) };
  last = job.isOutOfTime() ? undefined : built;
  return built;
}

interface CallGraphQuery {
  folder?: string;
  entryPoint?: string;
  depth: number;
  checkImports: boolean;
  pathsFrom?: string;
  pathsTo?: string;
  focus: string[];
}

export interface CallGraphAnswer extends Findings {
  /** Nearest to the entry point first; with none, busiest first. */
  nodes: CallNode[];
  edges: CallEdge[];
  cycles: string[][];
  circular_imports: string[][];
  paths: string[][];
}

export function queryCallGraph(query: CallGraphQuery, job: JobContext): CallGraphAnswer {
  const { graph, skipped } = obtainGraph(query.folder, job);
  const { entryPoint, depth, pathsFrom, pathsTo, focus } = query;
  const idsOf = (text: string): string[] => findFunctions(graph.nodes, text).map(({ id }) => id);
  const byId = new Map(graph.nodes.map((node) => [node.id, node]));
  let { edges } = graph;
  let ids: Iterable<string> | undefined;
  if (entryPoint) {
    const distances = measureDistances(edges, idsOf(entryPoint), 'outgoing', depth);
    edges = edges.filter(({ caller }) => (distances.get(caller) ?? depth) < depth);
    ids = distances.keys();
  }
  if (focus.length > 0) {
    const wanted = new Set(focus.flatMap(idsOf));
    edges = edges.filter(({ caller, callee }) => wanted.has(caller) || wanted.has(callee));
    ids = new Set([...wanted, ...edges.flatMap(({ caller, callee }) => [caller, callee])]);
  }
  const nodes = ids ? [...ids].flatMap((id) => byId.get(id) ?? []) : rankByDegree(graph.nodes, edges);
  const found =
    pathsFrom && pathsTo ? findPaths(graph.edges, idsOf(pathsFrom), idsOf(pathsTo), depth) : undefined;
  return {
    nodes,
    edges,
    mermaid: drawCalls(nodes, edges),
    cycles: findRecursion(edges),
    circular_imports: query.checkImports
      ? buildImportGraph(job.project, listFiles(job.project, query.folder)).cycles
      : [],
    paths: found?.paths ?? [],
    unresolved_calls: graph.unresolvedCalls,
    skipped,
    limits:
      found?.isComplete === false ? ['Only the shortest paths are listed.', ...graph.limits] : graph.limits,
  };
}

interface NeighborhoodQuery {
  folder?: string;
  center: string;
  steps: number;
  maxNodes: number;
  direction: Direction;
  minConfidence: number;
  /** Keeps, beside the centre, only the neighbours that it returns. */
  filter?: NodeQuery;
}

export interface NeighborhoodAnswer extends Findings {
  /** The centre first, then by depth. */
  nodes: (CallNode & { depth: number })[];
  edges: CallEdge[];
  truncated: boolean;
}

export function queryNeighborhood(query: NeighborhoodQuery, job: JobContext): NeighborhoodAnswer {
  const { graph, skipped } = obtainGraph(query.folder, job);
  const center = findFunction(graph.nodes, query.center);
  // The surest neighbours are found first, and so survive the cut.
  const allowed = graph.edges
    .filter(({ confidence }) => confidence >= query.minConfidence)
    .sort((a, b) => b.confidence - a.confidence);
  const distances = measureDistances(allowed, [center.id], query.direction, query.steps);
  const byId = new Map(graph.nodes.map((node) => [node.id, node]));
  const near = [...distances].map(([id, depth]) => ({ ...(byId.get(id) as CallNode), depth }));
  const wanted = query.filter
    ? [...new Set([...near.slice(0, 1), ...runNodeQuery(query.filter, near, allowed)])]
    : near;
  const nodes = wanted.slice(0, query.maxNodes);
  const kept = new Set(nodes.map(({ id }) => id));
  const edges = allowed.filter(({ caller, callee }) => kept.has(caller) && kept.has(callee));
  const { limits, unresolvedCalls } = graph;
  return {
    nodes,
    edges,
    truncated: nodes.length < wanted.length,
    mermaid: drawCalls(nodes, edges),
    unresolved_calls: unresolvedCalls,
    skipped,
    limits,
  };
}
