import './graph.css';
import { ArrowLeft, Search } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ImportGraph } from '../../shared/protocol/analysis.ts';
import { useCall, useTool } from '../host/use-call.ts';
import { useProgressLabel, useRefreshWhileShown } from '../intel/use-refresh.ts';
import { pickFrom } from '../palette/palette.ts';
import { Button, IconButton, Loaded, MenuButton, Segmented, Spinner } from '../ui/index.ts';
import type { Reach } from './scene.ts';
import { CallStage, ImportStage, type Calls } from './stages.tsx';
import { goBack, showInGraph, useGraph, type Focus } from './store.ts';

const NODES_AT_A_TIME = 24;
const MAX_NODES = 120;

const KINDS = [
  { value: 'calls', label: 'Calls' },
  { value: 'imports', label: 'Imports' },
] as const;
const DIRECTIONS = {
  calls: { both: 'Callers and callees', incoming: 'Callers', outgoing: 'Callees' },
  imports: { both: 'Importers and imports', incoming: 'Importers', outgoing: 'Imports' },
};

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
      <div className="toolbar graph-toolbar">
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
            <span className="muted graph-depth">Depth</span>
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
