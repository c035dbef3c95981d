import './review.css';
import { type ReactNode, useState } from 'react';
import type { ChangeInfo, UndoPreview } from '../../shared/protocol/changes.ts';
import { plural } from '../../shared/text.ts';
import { StackedDiff } from '../diff/stacked-diff.tsx';
import { host } from '../host/client.ts';
import { useCall } from '../host/use-call.ts';
import { attempt, Button, Chip, Dialog, Loaded } from '../ui/index.ts';

const FOLDED_PAST_FILES = 8;

interface UndoProps {
  change: ChangeInfo;
  onClose(this: void): void;
}

function Choice({
  change,
  preview: { files, conflicts },
  onClose,
}: UndoProps & { preview: UndoPreview }): ReactNode {
  const all = [...conflicts, ...files];
  const [chosen, setChosen] = useState(() => new Set(files.map((file) => file.path)));
  const isWhole = conflicts.length === 0 && chosen.size === files.length;

  function toggle(path: string): void {
    const next = new Set(chosen);
    if (!next.delete(path)) next.add(path);
    setChosen(next);
  }

  function undo(): void {
    const work = isWhole
      ? host.call('changes/undo', { changeId: change.id })
      : host.call('changes/restore', { changeIds: [change.id], paths: [...chosen] });
    attempt(work.then(onClose));
  }

  return (
    <div className="undo-preview column">
      <div className="undo-files scroll">
        {all.map((file) => (
          <label key={file.path} className="list-row">
            <input type="checkbox" checked={chosen.has(file.path)} onChange={() => toggle(file.path)} />
            <span className="grow truncate">{file.label}</span>
            {conflicts.includes(file) && (
              <Chip tone="warning">edited since: restoring it loses those edits</Chip>
            )}
            <span className="muted">
              {file.after === null ? 'delete' : file.before === null ? 'bring back' : 'restore'}
            </span>
          </label>
        ))}
      </div>
      <StackedDiff
        files={all}
        headline={all.length > 0 ? 'What undo would do' : 'The files are already as they were'}
        isFolded={() => all.length > FOLDED_PAST_FILES}
        chips={
          change.notCovered?.length ? (
            <span className="muted">Not covered: {change.notCovered.join(', ')}</span>
          ) : undefined
        }
        actions={
          <Button variant="primary" data-autofocus disabled={!isWhole && chosen.size === 0} onClick={undo}>
            {isWhole ? 'Undo all' : `Restore ${plural(chosen.size, 'file')}`}
          </Button>
        }
      />
    </div>
  );
}

/** Shown where undo could surprise: another program may have written while a command ran, or edits conflict. */
export default function UndoDialog({ change, onClose }: UndoProps): ReactNode {
  const task = useCall('changes/preview-undo', { changeIds: [change.id] });
  return (
    <Dialog wide title={`Undo: ${change.title}`} onClose={onClose}>
      <Loaded task={task}>
        {(preview) => <Choice change={change} preview={preview} onClose={onClose} />}
      </Loaded>
    </Dialog>
  );
}
