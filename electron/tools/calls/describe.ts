// The text that the model gets: the most useful rows first, within a budget.
import { groupLinks, type CallEdge, type CallNode } from '../../../shared/call-graph.ts';
import { nameSome, plural } from '../../../shared/text.ts';
import type { CallGraphAnswer, NeighborhoodAnswer } from '../../analysis/calls/graph-jobs.ts';
import { takeRows } from '../files/format.ts';

const MAX_ROWS = 80;
const MAX_LENGTH = 8000;
const MAX_IN_ROW = 12;
const MAX_GROUPS = 5;

const markGuess = ({ confidence }: CallEdge): string => (confidence < 0.9 ? ` (${confidence})` : '');

function describeCalls(nodes: CallNode[], edges: CallEdge[], advice: string): string[] {
  const calls = groupLinks(edges, 'caller');
  const rows = nodes.flatMap(({ id, file, line }) => {
    const callees = calls.get(id)?.toSorted((a, b) => b.confidence - a.confidence) ?? [];
    const spell = (edge: CallEdge): string =>
      (edge.callee.startsWith(`${file}:`) ? edge.callee.slice(file.length + 1) : edge.callee) +
      markGuess(edge);
    return callees.length > 0 ? [`${id} (line ${line}) -> ${nameSome(callees.map(spell), MAX_IN_ROW)}`] : [];
  });
  const shown = takeRows(rows, MAX_ROWS, MAX_LENGTH);
  return shown.length < rows.length
    ? [...shown, `[${rows.length - shown.length} more callers. ${advice}]`]
    : shown;
}

function describeGroups(title: string, groups: string[][]): string[] {
  if (groups.length === 0) return [];
  return [
    `${title} (${groups.length}):`,
    ...groups.slice(0, MAX_GROUPS).map((group) => `  ${nameSome(group, MAX_IN_ROW, ' -> ')}`),
  ];
}

function describeTotals({ nodes, edges, unresolved_calls }: CallGraphAnswer | NeighborhoodAnswer): string {
  const guesses = edges.some(markGuess) ? ' A number in brackets is the confidence of a guess.' : '';
  const unresolved =
    unresolved_calls > 0
      ? ` The callee of ${plural(unresolved_calls, 'call')} in the project is unknown.`
      : '';
  return `${plural(nodes.length, 'function')}, ${plural(edges.length, 'call')}.${guesses}${unresolved}`;
}

export function describeCallGraph(answer: CallGraphAnswer, askedForPaths: boolean): string {
  if (askedForPaths) {
    const rows = takeRows(
      answer.paths.map((path) => path.join(' -> ')),
      MAX_ROWS,
      MAX_LENGTH,
    );
    return [
      describeTotals(answer),
      rows.length > 0 ? 'Paths, shortest first:' : 'No path was found within the depth.',
      ...rows,
    ].join('\n');
  }
  return [
    describeTotals(answer),
    ...describeCalls(
      answer.nodes,
      answer.edges,
      'Give entry_point or focus_functions, or use get_graph_neighborhood.',
    ),
    ...describeGroups('Recursion', answer.cycles),
    ...describeGroups('Import cycles', answer.circular_imports),
  ].join('\n');
}

export function describeNeighborhood(answer: NeighborhoodAnswer, isFiltered: boolean): string {
  const { nodes, edges, truncated } = answer;
  const center = nodes[0]?.id;
  const callers = edges
    .filter(({ callee }) => callee === center)
    .map((edge) => `  ${edge.caller}, at line ${edge.line}${markGuess(edge)}`);
  const shown = takeRows(callers, MAX_ROWS / 2, MAX_LENGTH / 2);
  const others = nodes.slice(1).map(({ id }) => id);
  return [
    `Around ${center}: ${describeTotals(answer)}`,
    // What a query keeps need not be joined by calls.
    ...(isFiltered ? [`The query kept: ${nameSome(others, MAX_IN_ROW) || 'no other'}`] : []),
    ...(callers.length > 0 ? [`Called by ${callers.length}:`, ...shown] : []),
    ...describeCalls(
      nodes,
      edges.filter(({ callee }) => callee !== center),
      'Lower k.',
    ),
    ...(truncated ? ['[There are more neighbours than max_nodes.]'] : []),
  ].join('\n');
}
