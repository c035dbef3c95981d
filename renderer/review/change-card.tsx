import { FileDiff, Redo2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChangeInfo } from '../../shared/protocol/changes.ts';
import { plural } from '../../shared/text.ts';
import { attempt, Button } from '../ui/index.ts';
import { showChange, showTurn, toggleChange, useChanges } from './changes.ts';

export function UndoButton({ change, small }: { change: ChangeInfo; small?: boolean }): ReactNode {
  return (
    <Button
      small={small}
      icon={change.undone ? Redo2 : Undo2}
      // Undo appears where Apply was, under the second half of a double click.
      onClick={({ detail: clicks }) => clicks < 2 && attempt(toggleChange(change))}
    >
      {change.undone ? 'Redo' : 'Undo'}
    </Button>
  );
}

/** An applied change, in the chat. */
export function ChangeCard({ changeId }: { changeId?: string }): ReactNode {
  const change = useChanges(({ changes }) => changes.find(({ id }) => id === changeId));
  if (!change) return null;
  return (
    <div className="change-card row">
      <FileDiff className="muted" />
      <span className={`grow truncate ${change.undone ? 'muted' : ''}`}>
        {plural(change.files.length, 'file')} {change.undone ? 'restored' : 'changed'}
      </span>
      <Button small onClick={() => showChange(change.id)}>
        View
      </Button>
      <UndoButton small change={change} />
    </div>
  );
}

export function TurnCard({ text, changeIds }: { text: string; changeIds: string[] }): ReactNode {
  const isOpen = useChanges(({ turn }) => turn?.join() === changeIds.join());
  return (
    <button
      type="button"
      className={`approval ${isOpen ? '' : 'settled'}`}
      onClick={() => showTurn(changeIds)}
    >
      <strong>Review this turn</strong>
      <span className="muted">{text} You can revert any hunk.</span>
    </button>
  );
}
