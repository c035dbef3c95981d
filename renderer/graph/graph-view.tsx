import fuzzysort from 'fuzzysort';
import { ArrowLeft, Network, Search } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { CallGraph } from '../../shared/call-graph.ts';
import type { SkippedFile } from '../../shared/health.ts';
import type { ImportGraph } from '../../shared/protocol/analysis.ts';
import { plural } from '../../shared/text.ts';
import { draftMessage } from '../chat/store.ts';
import { openFile } from '../editor/files.ts';
import { useCall, useTool } from '../host/use-call.ts';
import { Breadcrumbs } from '../intel/breadcrumbs.tsx';
import { describeSkipped, GapsChip } from '../intel/gaps.tsx';
import { useProgressLabel, useRefreshWhileShown } from '../intel/use-refresh.ts';
import { showPicker, type Choice } from '../palette/picker.tsx';
import { Button, Chip, EmptyState, IconButton, Loaded, MenuButton, Segmented, Spinner } from '../ui/index.ts';
import { toMention } from '../workspace/paths.ts';
import { Canvas } from './canvas.tsx';
import './graph.css';
import { findCenter, frameCalls, frameImports, type Reach, type Scene, type SceneNode } from './scene.ts';
import { goBack, showInGraph, useGraph, type Focus } from './store.ts';

type Calls = CallGraph & { skipped: SkippedFile[] };

const NODES_AT_A_TIME = 24;
const MAX_NODES = 120;
const MAX_CHOICES = 50;
const KINDS = [
  { value: 'calls', label: 'Calls' },
  { value: 'imports', label: 'Imports' },
] as const;
const DIRECTIONS = {
  calls: { both: 'Callers and callees', incoming: 'Callers', outgoing: 'Callees' },
  imports: { both: 'Importers and imports', incoming: 'Importers', outgoing: 'Imports' },
};

/** A click moves the centre, and a click on the centre opens it. */
function choose({ id, kind, file, line }: SceneNode, center?: SceneNode): void {
  if (id === center?.id && file) openFile(file, line);
  else showInGraph(kind === 'function' ? { kind: 'calls', id } : { kind: 'imports', path: id });
}

function pickFrom(placeholder: string, choices: Choice[]): void {
  const search = (query: string): Choice[] =>
    query
      ? fuzzysort.go(query, choices, { keys: ['label', 'id'], limit: MAX_CHOICES }).map(({ obj }) => obj)
      : choices.slice(0, MAX_CHOICES);
  showPicker({ placeholder, search });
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

function CallStage({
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

function ImportStage({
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
        label: [...cycle, cycle[0]].join(' → '),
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

function find(kind: Focus['kind'], calls?: Calls, imports?: ImportGraph): void {
  if (kind === 'calls') {
    const functions = calls?.nodes.filter(({ name }) => !name.includes('<anonymous')) ?? [];
    pickFrom(
      'Find a function',
      functions.map(({ id, name, file }) => ({
        id,
        label: name,
        detail: file,
        run: () => showInGraph({ kind, id }),
      })),
    );
  } else {
    pickFrom(
      'Find a file',
      (imports?.files ?? []).map(({ file }) => ({
        id: file,
        label: file,
        run: () => showInGraph({ kind, path: file }),
      })),
    );
  }
}

export default function GraphView(): ReactNode {
  const { focus, history } = useGraph();
  const { kind } = focus;
  const [reach, setReach] = useState<Reach>({ direction: 'both', depth: 1, limit: NODES_AT_A_TIME });
  const [showsGuesses, setShowsGuesses] = useState(true);
  const calls = useTool<Calls>(
    'get_call_graph',
    kind === 'calls' ? { include_circular_import_check: false } : null,
  );
  const imports = useCall('analysis/imports', kind === 'imports' ? {} : null);
  useRefreshWhileShown(kind === 'calls' ? 'graph' : '', calls);
  useRefreshWhileShown(kind === 'imports' ? 'graph' : '', imports);
  const importsLabel = useProgressLabel('Reading imports…');
  const task = kind === 'calls' ? calls : imports;
  const onMore =
    reach.limit < MAX_NODES ? () => setReach({ ...reach, limit: reach.limit + NODES_AT_A_TIME }) : undefined;
  const directions = Object.entries(DIRECTIONS[kind]) as [Reach['direction'], string][];
  const hasCenter = kind === 'calls' || imports.data?.files.some(({ file }) => file === focus.path);
  const guesses = { label: 'Show guesses', checked: showsGuesses, run: () => setShowsGuesses(!showsGuesses) };

  return (
    <>
      <div className="toolbar">
        <IconButton icon={ArrowLeft} label="Back" disabled={history.length === 0} onClick={goBack} />
        <Segmented
          label="Graph"
          options={KINDS}
          value={kind}
          onChange={(next) => showInGraph(history.findLast((each) => each.kind === next) ?? { kind: next })}
        />
        <Button
          small
          icon={Search}
          disabled={!task.data}
          onClick={() => find(kind, calls.data, imports.data)}
        >
          {kind === 'calls' ? 'Find a function' : 'Find a file'}
        </Button>
        <span className="grow" />
        {task.loading && task.data && <Spinner />}
        {hasCenter && (
          <>
            <MenuButton
              label={DIRECTIONS[kind][reach.direction]}
              items={[
                ...directions.map(([direction, label]) => ({
                  label,
                  checked: direction === reach.direction,
                  run: () => setReach({ ...reach, direction }),
                })),
                ...(kind === 'calls' ? [guesses] : []),
              ]}
            />
            <span className="muted">Depth</span>
            <Segmented
              label="Depth"
              options={['1', '2', '3'].map((value) => ({ value, label: value }))}
              value={String(reach.depth)}
              onChange={(depth) => setReach({ ...reach, depth: Number(depth) })}
            />
          </>
        )}
      </div>
      {focus.kind === 'calls' ? (
        <Loaded task={calls} label="Resolving calls…">
          {(graph) => <CallStage {...{ graph, focus, reach, onMore, showsGuesses }} />}
        </Loaded>
      ) : (
        <Loaded task={imports} label={importsLabel}>
          {(graph) => <ImportStage {...{ graph, focus, reach, onMore }} />}
        </Loaded>
      )}
    </>
  );
}
