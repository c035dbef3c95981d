import {
  Background,
  BaseEdge,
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
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { openFile } from '../editor/files.ts';
import { useTabs } from '../shell/tabs.ts';
import { IconButton } from '../ui/index.ts';
import { useSize, type Size } from '../ui/use-size.ts';
import { arrange, drawRoute } from './arrange.ts';
import type { Scene, SceneEdge, SceneNode } from './scene.ts';

type Box = Node<{ node: SceneNode; choose(this: void): void }, 'box'>;
type Arrow = Edge<{ edge: SceneEdge; path: string }, 'arrow'>;

const FIT = { padding: 0.06, maxZoom: 1, minZoom: 0.66 };
const ICONS = { function: Parentheses, file: FileCode, folder: Folder };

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

function ArrowEdge({ data, markerEnd }: EdgeProps<Arrow>): ReactNode {
  return (
    <g>
      <title>{data?.edge.title}</title>
      <BaseEdge path={data?.path ?? ''} markerEnd={markerEnd} />
    </g>
  );
}

const NODE_TYPES = { box: BoxNode };
const EDGE_TYPES = { arrow: ArrowEdge };

function ZoomControls({ size }: { size: Size }): ReactNode {
  const flow = useReactFlow();
  // A pane that changes size would leave the graph off to one side.
  useEffect(() => void flow.fitView(FIT), [flow, size]);
  return (
    <Panel position="bottom-left" className="graph-zoom">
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

export function Canvas({
  scene,
  onChoose,
}: {
  scene: Scene;
  onChoose(this: void, node: SceneNode): void;
}): ReactNode {
  const [size, element] = useSize();
  const [hovered, setHovered] = useState<string>();
  const arrangement = useMemo(() => arrange(scene), [scene]);
  const nodes = useMemo(
    () =>
      [...arrangement.boxes.values()].map(({ node, x, y, width, height }): Box => ({
        id: node.id,
        type: 'box',
        position: { x: x - width / 2, y: y - height / 2 },
        width,
        height,
        className: node === scene.center ? 'center' : '',
        data: { node, choose: () => onChoose(node) },
      })),
    [arrangement, scene, onChoose],
  );
  const touches = ({ caller, callee }: SceneEdge): boolean => hovered === caller || hovered === callee;
  const edges = scene.edges
    .filter((edge) => !edge.isImplied || touches(edge))
    .map((edge): Arrow => {
      const isLit = touches(edge);
      const color = `var(--${edge.style === 'cycle' ? 'danger' : isLit ? 'accent' : 'muted'})`;
      return {
        id: `${edge.caller}\n${edge.callee}`,
        type: 'arrow',
        source: edge.caller,
        target: edge.callee,
        data: { edge, path: drawRoute(arrangement, edge) },
        className: `${edge.style} ${isLit ? 'lit' : ''}`,
        markerEnd: { type: MarkerType.Arrow, color, width: 16, height: 16 },
      };
    });

  // A scene that arrives behind another tab has no size to be fitted to, so it waits until it is seen.
  const key = scene.nodes.map(({ id }) => id).join();
  const isShown = useTabs(({ active }) => active.id === 'graph');
  const [seen, setSeen] = useState<string>();
  if (isShown && seen !== key) setSeen(key);
  if (seen !== key) return null;

  return (
    <div ref={element} className="graph-canvas grow">
      <ReactFlow<Box, Arrow>
        key={key}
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
        onFocus={({ target }) => setHovered(target.closest<HTMLElement>('[data-id]')?.dataset.id)}
        onEdgeClick={(_event, { data }) => data && openFile(data.edge.place.file, data.edge.place.line)}
      >
        <Background color="var(--border)" gap={20} size={1.5} />
        <ZoomControls size={size} />
      </ReactFlow>
    </div>
  );
}
