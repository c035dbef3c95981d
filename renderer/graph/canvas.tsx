import { Graph, layout } from '@dagrejs/dagre';
import {
  Background,
  BaseEdge,
  getBezierPath,
  Handle,
  MarkerType,
  Panel,
  Position,
  ReactFlow,
  useReactFlow,
} from '@xyflow/react';
import type { Edge, EdgeProps, Node, NodeProps } from '@xyflow/react';
import '@xyflow/react/dist/base.css';
import { FileCode, Folder, Maximize, Minus, Parentheses, Plus } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { openFile } from '../editor/files.ts';
import { IconButton } from '../ui/index.ts';
import type { Scene, SceneEdge, SceneNode } from './scene.ts';

type Box = Node<{ node: SceneNode; choose(this: void): void }, 'box'>;
type Arrow = Edge<{ edge: SceneEdge }, 'arrow'>;

const HEIGHT = 40;
const FIT = { padding: 0.06, maxZoom: 1, minZoom: 0.55 };
const ICONS = { function: Parentheses, file: FileCode, folder: Folder };

/** Estimated from the text, since the layout comes before anything is drawn. */
const widthOf = ({ title, detail }: SceneNode): number =>
  Math.min(240, 50 + Math.max(title.length * 7.2, detail.length * 6));

function BoxNode({ data: { node, choose } }: NodeProps<Box>): ReactNode {
  const Icon = ICONS[node.kind];
  return (
    <>
      <Handle type="target" position={Position.Left} isConnectable={false} />
      <button type="button" className="graph-box row" title={node.id} onClick={choose}>
        <Icon />
        <span className="column">
          <span className="truncate">{node.title}</span>{' '}
          <small className="muted truncate">{node.detail}</small>
        </span>
      </button>
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </>
  );
}

function ArrowEdge({ data, markerEnd, ...ends }: EdgeProps<Arrow>): ReactNode {
  const { sourceX: x, sourceY: y, targetX, targetY } = ends;
  const loop = `M${x},${y} C${x + 50},${y - 50} ${targetX - 50},${targetY - 50} ${targetX},${targetY}`;
  return (
    <g>
      <title>{data?.edge.title}</title>
      <BaseEdge path={ends.source === ends.target ? loop : getBezierPath(ends)[0]} markerEnd={markerEnd} />
    </g>
  );
}

const NODE_TYPES = { box: BoxNode };
const EDGE_TYPES = { arrow: ArrowEdge };

function ZoomControls(): ReactNode {
  const flow = useReactFlow();
  return (
    <Panel position="bottom-right" className="graph-zoom">
      <IconButton icon={Plus} label="Zoom in" onClick={() => void flow.zoomIn()} />
      <IconButton icon={Minus} label="Zoom out" onClick={() => void flow.zoomOut()} />
      <IconButton
        icon={Maximize}
        label="Fit to view"
        onClick={() => void flow.fitView({ ...FIT, minZoom: 0.1 })}
      />
    </Panel>
  );
}

function placeNodes({ nodes, edges }: Scene): Map<string, { x: number; y: number }> {
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 10, ranksep: 64, edgesep: 4 });
  // Keys are numbers: the layout keeps them in plain objects, where a name such as `constructor` is taken.
  const keys = new Map(nodes.map(({ id }, position) => [id, String(position)]));
  nodes.forEach((node, position) =>
    graph.setNode(String(position), { width: widthOf(node), height: HEIGHT }),
  );
  for (const { caller, callee } of edges)
    if (caller !== callee) graph.setEdge(keys.get(caller) ?? '', keys.get(callee) ?? '', {});
  layout(graph);
  return new Map(
    nodes.map((node, position) => {
      const { x, y } = graph.node(String(position)) as { x: number; y: number };
      return [node.id, { x: x - widthOf(node) / 2, y: y - HEIGHT / 2 }];
    }),
  );
}

export function Canvas({
  scene,
  onChoose,
}: {
  scene: Scene;
  onChoose(this: void, node: SceneNode): void;
}): ReactNode {
  const [hovered, setHovered] = useState<string>();
  const nodes = useMemo(() => {
    const places = placeNodes(scene);
    return scene.nodes.map((node): Box => ({
      id: node.id,
      type: 'box',
      position: places.get(node.id) ?? { x: 0, y: 0 },
      width: widthOf(node),
      height: HEIGHT,
      className: node === scene.center ? 'center' : '',
      data: { node, choose: () => onChoose(node) },
    }));
  }, [scene, onChoose]);
  const edges = scene.edges.map((edge): Arrow => {
    const isLit = hovered === edge.caller || hovered === edge.callee;
    const color = `var(--${edge.style === 'cycle' ? 'danger' : isLit ? 'accent' : 'muted'})`;
    return {
      id: `${edge.caller}\n${edge.callee}`,
      type: 'arrow',
      source: edge.caller,
      target: edge.callee,
      data: { edge },
      className: `${edge.style} ${isLit ? 'lit' : ''}`,
      markerEnd: { type: MarkerType.Arrow, color, width: 16, height: 16 },
    };
  });

  return (
    <div className="graph-canvas grow">
      <ReactFlow<Box, Arrow>
        key={scene.nodes.map(({ id }) => id).join()}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        fitView
        fitViewOptions={FIT}
        minZoom={0.1}
        panOnScroll
        zoomOnDoubleClick={false}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        proOptions={{ hideAttribution: true }}
        onNodeMouseEnter={(_event, { id }) => setHovered(id)}
        onNodeMouseLeave={() => setHovered(undefined)}
        onEdgeClick={(_event, { data }) => data && openFile(data.edge.place.file, data.edge.place.line)}
      >
        <Background color="var(--border)" gap={20} size={1.5} />
        <ZoomControls />
      </ReactFlow>
    </div>
  );
}
