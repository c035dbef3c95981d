/** Mermaid's own default limit is 500 edges. */
const MAX_EDGES = 400;

/** Names stay text: all that Mermaid could read as markup is written by its code. */
const escape = (text: string): string =>
  text.replace(/[^\p{L}\p{N}_./: -]/gu, (character) => `#${character.codePointAt(0)};`);

/** Only edges between these nodes are drawn. */
export function drawGraph(
  nodes: readonly string[],
  edges: readonly { from: string; to: string; dotted?: boolean }[],
): string {
  const keys = new Map(nodes.map((name, position) => [name, `n${position}`]));
  const drawn = edges.filter(({ from, to }) => keys.has(from) && keys.has(to)).slice(0, MAX_EDGES);
  return [
    'graph TD',
    ...[...keys].map(([name, key]) => `  ${key}["${escape(name)}"]`),
    ...drawn.map(({ from, to, dotted }) => `  ${keys.get(from)} ${dotted ? '-.->' : '-->'} ${keys.get(to)}`),
    ...(drawn.length < edges.length ? [`  %% ${edges.length - drawn.length} more edges are not drawn`] : []),
  ].join('\n');
}
