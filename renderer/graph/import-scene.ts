/** The layers of a folder, or one file between its importers and its imports. */
import { groupLinks, measureDistances } from '../../shared/call-graph.ts';
import type { ImportGraph } from '../../shared/protocol/analysis.ts';
import { plural } from '../../shared/text.ts';
import { isUnder, nameOf, parentOf } from '../workspace/paths.ts';
import { pickAround, type Reach, type Scene, type SceneEdge, type SceneNode } from './scene.ts';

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
    const title = nameOf(id) || id;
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
    title: nameOf(id),
    detail: parentOf(id) || '.',
    file: id,
  }));
  return { nodes, edges, hidden, center: nodes[0] };
}
