import { History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { TimelinePoint } from '../../shared/protocol/changes.ts';
import { abbreviate, nameSome, plural } from '../../shared/text.ts';
import { draftMessage } from '../chat/store.ts';
import { host } from '../host/client.ts';
import { useCall } from '../host/use-call.ts';
import { attempt, Button, Chip, Dialog, Loaded, showDialog, toast } from '../ui/index.ts';
import { describeAge } from '../ui/time.ts';

const MAX_NAMED_FILES = 8;

interface RewindProps {
  sessionId: string;
  onClose(this: void): void;
}

const redo = (sessionId: string): Promise<unknown> => host.call('changes/redo-rewind', { sessionId });

function Outcome({ changeIds }: { changeIds: string[] }): ReactNode {
  const { data, error } = useCall('changes/preview-undo', { changeIds });
  if (!data) return <p className="muted">{error ?? 'Checking the files…'}</p>;
  const names = (files: { label: string }[]): string =>
    nameSome(
      files.map((file) => file.label),
      MAX_NAMED_FILES,
    );
  if (data.conflicts.length > 0) {
    return (
      <p className="tone-warning">
        Later edits conflict in {names(data.conflicts)}. Undo that change from its card first.
      </p>
    );
  }
  return (
    <p className="muted">
      {data.files.length > 0
        ? `Restores ${names(data.files)}. Other edits are kept.`
        : 'No file would change.'}
    </p>
  );
}

function Timeline({
  sessionId,
  points,
  canRedo,
  onClose,
}: RewindProps & { points: TimelinePoint[]; canRedo: boolean }): ReactNode {
  const [index, setIndex] = useState(points.length - 1);
  const point = points[index];
  const changeIds = points.slice(index).flatMap((later) => later.changeIds);

  async function rewind(
    { entryId, text }: TimelinePoint,
    files: boolean,
    conversation: boolean,
  ): Promise<void> {
    await host.call('changes/rewind', { sessionId, entryId, files, conversation });
    onClose();
    if (conversation) draftMessage(text);
    toast('Rewound.', { action: { label: 'Redo', run: () => redo(sessionId) } });
  }

  return (
    <div className="timeline column">
      <div className="scroll" role="radiogroup" aria-label="Your messages">
        {points.map(({ entryId, text, createdAt, changeIds: own }, at) => (
          <label key={entryId} className={`list-row ${at >= index ? 'selected' : ''}`}>
            <input
              type="radio"
              name="point"
              data-autofocus={at === index || undefined}
              checked={at === index}
              onChange={() => setIndex(at)}
            />
            <span className="grow truncate">{abbreviate(text, 200)}</span>
            {own.length > 0 && <Chip>{plural(own.length, 'change')}</Chip>}
            <span className="muted">{describeAge(createdAt)}</span>
          </label>
        ))}
      </div>
      {point ? <Outcome changeIds={changeIds} /> : <p className="muted">There is no message to rewind to.</p>}
      <div className="row">
        {canRedo && <Button onClick={() => attempt(redo(sessionId).then(onClose))}>Redo</Button>}
        <span className="grow" />
        {point && (
          <>
            <Button onClick={() => attempt(rewind(point, false, true))}>Conversation only</Button>
            <Button disabled={changeIds.length === 0} onClick={() => attempt(rewind(point, true, false))}>
              Files only
            </Button>
            <Button variant="primary" onClick={() => attempt(rewind(point, true, true))}>
              Rewind both
            </Button>
          </>
        )}
      </div>
    </div>
  );
}

function RewindDialog({ sessionId, onClose }: RewindProps): ReactNode {
  const task = useCall('changes/timeline', { sessionId });
  return (
    <Dialog wide title="Rewind to just before a message" onClose={onClose}>
      <Loaded task={task}>
        {(timeline) => <Timeline sessionId={sessionId} onClose={onClose} {...timeline} />}
      </Loaded>
    </Dialog>
  );
}

export function showRewind(sessionId?: string): void {
  if (sessionId) showDialog((close) => <RewindDialog sessionId={sessionId} onClose={close} />);
  else toast('This session has nothing to rewind yet.');
}

export function RewindButton({ sessionId }: { sessionId?: string }): ReactNode {
  return (
    sessionId && (
      <Button
        small
        icon={History}
        title="Rewind to before an earlier message"
        onClick={() => showRewind(sessionId)}
      >
        Rewind
      </Button>
    )
  );
}
