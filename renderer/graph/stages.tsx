/** A drawn graph, with what can be done to its centre. */
import { Network } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { CallGraph } from '../../shared/call-graph.ts';
import type { SkippedFile } from '../../shared/health.ts';
import type { ImportGraph } from '../../shared/protocol/analysis.ts';
import { plural, spellCycle } from '../../shared/text.ts';
import { draftMessage } from '../chat/store.ts';
import { openFile } from '../editor/files.ts';
import { Breadcrumbs } from '../intel/breadcrumbs.tsx';
import { describeSkipped, GapsChip } from '../intel/gaps.tsx';
import { pickFrom } from '../palette/palette.ts';
import { Button, Chip, EmptyState } from '../ui/index.ts';
import { toMention } from '../workspace/paths.ts';
import { findCenter, frameCalls } from './call-scene.ts';
import { Canvas } from './canvas.tsx';
import { frameImports } from './import-scene.ts';
import type { Reach, Scene, SceneNode } from './scene.ts';
import { showInGraph, type Focus } from './store.ts';

export type Calls = CallGraph & { skipped: SkippedFile[] };

/** A click moves the centre, and a click on the centre opens it. */
function choose({ id, kind, file, line }: SceneNode, center?: SceneNode): void {
  if (id === center?.id && file) openFile(file, line);
  else showInGraph(kind === 'function' ? { kind: 'calls', id } : { kind: 'imports', path: id });
}

function Stage({
  scene,
  onMore,
  children,
}: {
  scene: Scene;
  onMore?: () => void;
  children: ReactNode;
}): ReactNode {
  const { center, hidden } = scene;
  const onChoose = useMemo(() => (node: SceneNode) => choose(node, center), [center]);
  if (scene.nodes.length === 0) {
    return (
      <EmptyState icon={Network} title="Nothing to draw">
        Open a folder with Python, JavaScript, TypeScript, Java, Go or Rust in it.
      </EmptyState>
    );
  }
  return (
    <>
      <Canvas scene={scene} onChoose={onChoose} />
      <footer className="graph-footer toolbar">
        {children}
        {hidden > 0 && (
          <Chip onClick={onMore} title={onMore && 'Show more'}>
            {hidden} more
          </Chip>
        )}
        {center?.file && (
          <>
            <Button
              small
              onClick={() =>
                draftMessage(
                  `${center.kind === 'function' ? `\`${center.title}\` in ` : ''}${toMention(center.file ?? '')} `,
                )
              }
            >
              Ask the agent
            </Button>
            <Button small onClick={() => choose(center, center)}>
              Open
            </Button>
          </>
        )}
      </footer>
    </>
  );
}

interface StageProps<Graph, Kind> {
  graph: Graph;
  focus: Focus & { kind: Kind };
  reach: Reach;
  onMore?: () => void;
}

export function CallStage({
  graph,
  focus,
  reach,
  onMore,
  showsGuesses,
}: StageProps<Calls, 'calls'> & { showsGuesses: boolean }): ReactNode {
  const center = useMemo(() => findCenter(graph, focus), [graph, focus]);
  const scene = useMemo(
    () => frameCalls(graph, center?.id ?? '', reach, showsGuesses),
    [graph, center, reach, showsGuesses],
  );
  const count = (end: 'caller' | 'callee'): number =>
    graph.edges.filter((edge) => edge[end] === center?.id).length;
  return (
    <Stage scene={scene} onMore={onMore}>
      <span className="grow truncate">
        <strong>{scene.center?.title}</strong>{' '}
        <span className="muted">
          {center?.file} · {plural(count('callee'), 'caller')} · {plural(count('caller'), 'callee')}
        </span>
      </span>
      <GapsChip gaps={[...graph.limits, ...describeSkipped(graph.skipped)]} />
    </Stage>
  );
}

export function ImportStage({
  graph,
  focus: { path = '' },
  reach,
  onMore,
}: StageProps<ImportGraph, 'imports'>): ReactNode {
  const scene = useMemo(() => frameImports(graph, path, reach), [graph, path, reach]);
  const show = (next?: string): void => showInGraph({ kind: 'imports', path: next });
  const listCycles = (): void =>
    pickFrom(
      'Import cycles',
      graph.cycles.map((cycle) => ({
        id: cycle.join(),
        label: spellCycle(cycle),
        run: () => show(cycle[0]),
      })),
    );
  return (
    <Stage scene={scene} onMore={onMore}>
      <Breadcrumbs path={path} onChange={show} />
      {graph.cycles.length > 0 && (
        <Chip tone="danger" onClick={listCycles}>
          {plural(graph.cycles.length, 'cycle')}
        </Chip>
      )}
      <GapsChip gaps={describeSkipped(graph.skipped)} />
    </Stage>
  );
}
