/** One function, between its callers and its callees. */
import { groupLinks, type CallGraph, type CallNode } from '../../shared/call-graph.ts';
import { isTestFile } from '../../shared/test-files.ts';
import { nameOf } from '../workspace/paths.ts';
import { pickAround, type Reach, type Scene, type SceneNode } from './scene.ts';
import type { Focus } from './store.ts';

/** Below this, a call is drawn dashed and can be hidden. */
const SURE = 0.8;

const findTests = (nodes: CallNode[]): Set<string> =>
  new Set(nodes.filter(({ file }) => isTestFile(file)).map(({ id }) => id));

/** A function with a fair number of both callers and callees shows best what the view is for. */
function pickStart({ nodes, edges }: CallGraph): CallNode | undefined {
  const tests = findTests(nodes);
  const sure = edges.filter(({ caller, confidence }) => confidence >= SURE && !tests.has(caller));
  const [callers, callees] = [groupLinks(sure, 'callee'), groupLinks(sure, 'caller')];
  const rate = (count = 0): number => (count > 10 ? 4 : count) + 0.5;
  const worthOf = ({ id }: CallNode): number =>
    (rate(callers.get(id)?.length) * rate(callees.get(id)?.length)) /
    (tests.has(id) || id.includes('<') ? 10 : 1);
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

/** A box is narrow, so a method's own name leads, and its class follows its place. */
function toBox({ id, name, file, line }: CallNode): SceneNode {
  const [own = name, owner] = name.split('.').reverse();
  const detail = `${nameOf(file)}:${line}${owner ? ` · ${owner}` : ''}`;
  return { id, kind: 'function', title: name === '<module>' ? 'top level' : own, detail, file, line };
}

export function frameCalls(graph: CallGraph, center: string, reach: Reach, showsGuesses: boolean): Scene {
  const byId = new Map(graph.nodes.map((node) => [node.id, node]));
  // Where there are too many to show, the callers in tests are the ones left out.
  const tests = findTests(graph.nodes);
  const allowed = graph.edges
    .filter(({ confidence }) => showsGuesses || confidence >= SURE)
    .sort((a, b) => Number(tests.has(a.caller)) - Number(tests.has(b.caller)) || b.confidence - a.confidence);
  const { ids, edges, hidden } = pickAround(allowed, center, reach);
  const nodes = ids.flatMap((id) => byId.get(id) ?? []).map(toBox);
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
