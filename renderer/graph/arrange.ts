/** Where each box of a scene stands, and the way that each arrow takes. */
import { Graph, layout } from '@dagrejs/dagre';
import type { Scene, SceneEdge, SceneNode } from './scene.ts';

interface Point {
  x: number;
  y: number;
}

/** Its point is its middle. */
type Box = Point & { node: SceneNode; width: number; height: number };

interface Arrangement {
  /** Neighbours run from left to right, and the layers of a folder from top to bottom. */
  axis: 'x' | 'y';
  boxes: Map<string, Box>;
  /** Where an arrow passes the layers between its ends. */
  passes: Map<SceneEdge, Point[]>;
}

const HEIGHT = 40;
const GAP = 2;
/** How many boxes with no arrow stand in a row. */
const LOOSE_COLUMNS = 5;

/** Estimated from the text, since the layout comes before anything is drawn. */
const widthOf = ({ title, detail }: SceneNode): number =>
  Math.min(214, 48 + Math.max(title.length * 7.4, detail.length * 5.8));

export function arrange({ nodes, edges, center }: Scene): Arrangement {
  const graph = new Graph().setGraph(
    center
      ? { rankdir: 'LR', nodesep: 10, ranksep: 52, edgesep: 4 }
      : { rankdir: 'TB', nodesep: 16, ranksep: 30, edgesep: 12 },
  );
  const links = edges.filter(({ caller, callee, isImplied }) => caller !== callee && !isImplied);
  const isLinked = ({ id }: SceneNode): boolean =>
    id === center?.id || links.some(({ caller, callee }) => id === caller || id === callee);
  // Keys are numbers: the layout keeps them in plain objects, where a name such as `constructor` is taken.
  const keyOf = (id: string): string => String(nodes.findIndex((node) => node.id === id));
  const linked = nodes.filter(isLinked);
  for (const node of linked) graph.setNode(keyOf(node.id), { width: widthOf(node), height: HEIGHT });
  for (const { caller, callee } of links) graph.setEdge(keyOf(caller), keyOf(callee), {});
  if (linked.length > 0) layout(graph);

  const boxes = linked.map((node): Box => {
    const { x, y } = graph.node(keyOf(node.id)) as Point;
    return { node, x, y, width: widthOf(node), height: HEIGHT };
  });
  if (center) {
    for (const box of boxes)
      box.width = Math.max(...boxes.filter(({ x }) => x === box.x).map(({ width }) => width));
  }
  const loose = nodes.filter((node) => !isLinked(node));
  const width = Math.max(...loose.map(widthOf));
  const middle = Math.max(0, ...boxes.map((box) => box.x + box.width / 2)) / 2;
  const top = Math.max(0, ...boxes.map(({ y }) => y)) + 2 * HEIGHT;
  loose.forEach((node, position) => {
    const column = (position % LOOSE_COLUMNS) - (Math.min(loose.length, LOOSE_COLUMNS) - 1) / 2;
    boxes.push({
      node,
      width,
      height: HEIGHT,
      x: middle + column * (width + 12),
      y: top + Math.floor(position / LOOSE_COLUMNS) * (HEIGHT + 12),
    });
  });

  // The layout gives a point in each layer and one between each two.
  const passesOf = ({ caller, callee }: SceneEdge): Point[] =>
    (graph.edge(keyOf(caller), keyOf(callee)) as { points: Point[] }).points
      .slice(1, -1)
      .filter((_point, position) => position % 2 === 1);
  return {
    axis: center ? 'x' : 'y',
    boxes: new Map(boxes.map((box) => [box.node.id, box])),
    passes: new Map(links.map((edge) => [edge, passesOf(edge)])),
  };
}

/** An SVG path that leaves and enters the facing sides of the two boxes. */
export function drawRoute({ axis, boxes, passes }: Arrangement, edge: SceneEdge): string {
  const [from, to] = [boxes.get(edge.caller), boxes.get(edge.callee)];
  if (!from || !to) return '';
  if (from === to) {
    const top = from.y - from.height / 2;
    return `M${from.x + 14},${top} c0,-26 -28,-26 -28,${-GAP}`;
  }
  const along = from[axis] === to[axis] ? (axis === 'x' ? 'y' : 'x') : axis;
  const across = along === 'x' ? 'y' : 'x';
  const sign = Math.sign(to[along] - from[along]);
  // An arrow against the flow keeps to one side, so that the two halves of a cycle can be told apart.
  const sideOf = (box: Box, direction: number): Point => ({
    ...box,
    [along]: box[along] + direction * ((along === 'x' ? box.width : box.height) / 2 + GAP),
    [across]: box[across] + (sign < 0 ? 12 : 0),
  });
  const between = (passes.get(edge) ?? []).flatMap((point) =>
    [-1, 1].map((side) => ({ ...point, [along]: point[along] + (side * sign * HEIGHT) / 2 })),
  );
  const points = [sideOf(from, sign), ...between, sideOf(to, -sign)];
  const spell = ({ x, y }: Point): string => `${x},${y}`;
  const curves = points.map((point, position) => {
    const previous = points[position - 1];
    if (!previous) return `M${spell(point)}`;
    const half = { [along]: (previous[along] + point[along]) / 2 };
    return `C${spell({ ...previous, ...half })} ${spell({ ...point, ...half })} ${spell(point)}`;
  });
  return curves.join(' ');
}
