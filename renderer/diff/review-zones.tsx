/** The reviewer's controls inside one file's diff. */
import { MessageSquare, MessageSquarePlus, X } from 'lucide-react';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import type { Hunk } from '../../shared/hunks.ts';
import { monaco } from '../editor/monaco.ts';
import { Button, IconButton, Segmented } from '../ui/index.ts';
import type { DiffEditor } from './mount-diff.ts';
import { keyOfHunk } from './review.ts';
import type { FileReview, LineComment, Review } from './types.ts';
import { Zone } from './zone.tsx';

const CHOICES = [
  { value: 'skip', label: 'Skip hunk' },
  { value: 'keep', label: 'Keep hunk' },
] as const;

function describeLines({ newStart, newCount, oldCount }: Hunk): string {
  if (newCount === 0) return `${oldCount} removed`;
  return newCount === 1 ? `line ${newStart}` : `lines ${newStart}–${newStart + newCount - 1}`;
}

function strikeOut(editor: DiffEditor, hunks: readonly Hunk[]): () => void {
  const decorations = editor.getModifiedEditor().createDecorationsCollection(
    hunks
      .filter(({ newCount }) => newCount > 0)
      .map(({ newStart, newCount }) => ({
        range: new monaco.Range(newStart, 1, newStart + newCount - 1, Number.MAX_SAFE_INTEGER),
        options: { inlineClassName: 'diff-skipped-text' },
      })),
  );
  return () => decorations.clear();
}

function CommentBox({
  comment,
  onChange,
}: {
  comment: LineComment;
  onChange(this: void, text?: string): void;
}): ReactNode {
  return (
    <div className="diff-comment">
      <MessageSquare className="tone-accent" />
      <textarea
        className="grow"
        aria-label={`Comment on line ${comment.line}`}
        placeholder="A comment for the agent, sent with your decision"
        autoFocus={comment.text === ''}
        value={comment.text}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => event.key === 'Escape' && comment.text === '' && onChange()}
      />
      <IconButton icon={X} label="Remove the comment" onClick={() => onChange()} />
    </div>
  );
}

interface ReviewZonesProps {
  editor: DiffEditor;
  path: string;
  hunks: readonly Hunk[];
  review: Review;
}

export function ReviewZones({ editor, path, hunks, review }: ReviewZonesProps): ReactNode {
  const { skippedHunks, comments } = review.get(path);
  const update = (change: (current: FileReview) => Partial<FileReview>): void => review.update(path, change);

  function addComment(line: number): void {
    update((current) => ({
      comments: [...current.comments, { id: String(performance.now()), line, text: '' }],
    }));
  }

  function editComment(id: string, text?: string): void {
    update((current) => ({
      comments: current.comments.flatMap((comment) =>
        comment.id !== id ? [comment] : text === undefined ? [] : [{ ...comment, text }],
      ),
    }));
  }

  function setSkipped(hunk: Hunk, isSkipped: boolean): void {
    const key = keyOfHunk(hunk);
    update((current) => ({
      skippedHunks: [...current.skippedHunks.filter((other) => other !== key), ...(isSkipped ? [key] : [])],
    }));
  }

  const onComment = useEffectEvent(addComment);
  useEffect(() => {
    const side = editor.getModifiedEditor();
    const listeners = [
      side.onMouseUp(({ target }) => {
        if (target.type === monaco.editor.MouseTargetType.GUTTER_LINE_NUMBERS)
          onComment(target.position.lineNumber);
      }),
      side.addAction({
        id: 'lathe.comment',
        label: 'Comment on This Line',
        contextMenuGroupId: 'navigation',
        keybindings: [monaco.KeyMod.Alt | monaco.KeyCode.KeyC],
        run: () => onComment(side.getPosition()?.lineNumber ?? 1),
      }),
    ];
    return () => listeners.forEach((listener) => listener.dispose());
  }, [editor]);

  useEffect(() => {
    const skipped = hunks.filter((hunk) => skippedHunks.includes(keyOfHunk(hunk)));
    return strikeOut(editor, skipped);
  }, [editor, hunks, skippedHunks]);

  return (
    <>
      {hunks.map((hunk, index) => {
        const isSkipped = skippedHunks.includes(keyOfHunk(hunk));
        const name = `Hunk ${index + 1} of ${hunks.length}`;
        return (
          <Zone
            key={keyOfHunk(hunk)}
            editor={editor}
            afterLine={hunk.newStart - 1}
            afterOldLine={hunk.oldStart - 1}
          >
            <div className="hunk-bar row">
              <span className="muted grow truncate">
                {name} · {isSkipped ? <span className="tone-warning">skipped</span> : describeLines(hunk)}
              </span>
              <Button
                small
                variant="ghost"
                icon={MessageSquarePlus}
                onClick={() => addComment(Math.max(1, hunk.newStart + hunk.newCount - 1))}
              >
                Comment
              </Button>
              <Segmented
                label={name}
                options={CHOICES}
                value={isSkipped ? 'skip' : 'keep'}
                onChange={(value) => setSkipped(hunk, value === 'skip')}
              />
            </div>
          </Zone>
        );
      })}
      {comments.map((comment) => (
        <Zone key={comment.id} editor={editor} afterLine={comment.line}>
          <CommentBox comment={comment} onChange={(text) => editComment(comment.id, text)} />
        </Zone>
      ))}
    </>
  );
}
