/** The reviewer's controls inside one file's diff. */
import { MessageSquare, MessageSquarePlus, X } from 'lucide-react';
import { useCallback, useEffect, useEffectEvent, useSyncExternalStore, type ReactNode } from 'react';
import type { Hunk } from '../../shared/hunks.ts';
import { monaco } from '../editor/monaco.ts';
import { Button, IconButton } from '../ui/index.ts';
import type { DiffEditor } from './mount-diff.ts';
import { keyOfHunk } from './review.ts';
import { countColumns } from './split-width.ts';
import type { FileReview, LineComment, Review } from './types.ts';
import { Zone, type ZonePlace } from './zone.tsx';

/** What a hunk's buttons cover of a line. */
const CONTROL_COLUMNS = 17;

/** How many characters a line of the new text holds. */
function useColumns(editor: DiffEditor): number {
  const side = editor.getModifiedEditor();
  const subscribe = useCallback(
    (notify: () => void) => {
      const listener = side.onDidLayoutChange(notify);
      return () => listener.dispose();
    },
    [side],
  );
  return useSyncExternalStore(subscribe, () => side.getLayoutInfo().viewportColumn);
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

  const columns = useColumns(editor);

  /** A hunk's buttons lie at the end of its first line or of the one above. With room on neither, they get a row. */
  function placeControls({ newStart, newCount, oldStart }: Hunk): ZonePlace {
    const model = editor.getModifiedEditor().getModel();
    const free = [...(newCount > 0 ? [newStart] : []), newStart - 1].find(
      (line) =>
        model &&
        line >= 1 &&
        line <= model.getLineCount() &&
        countColumns(model.getLineContent(line)) + CONTROL_COLUMNS <= columns,
    );
    return free
      ? { afterLine: free, isFloating: true }
      : { afterLine: newStart - 1, afterOldLine: oldStart - 1 };
  }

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

        return (
          <Zone key={keyOfHunk(hunk)} editor={editor} {...placeControls(hunk)}>
            <div
              className="hunk-controls row"
              role="group"
              aria-label={`Hunk ${index + 1} of ${hunks.length}`}
            >
              <IconButton
                icon={MessageSquarePlus}
                label="Comment"
                onClick={() => addComment(Math.max(1, hunk.newStart + hunk.newCount - 1))}
              />
              <Button
                small
                className={isSkipped ? 'skipped' : ''}
                onClick={() => setSkipped(hunk, !isSkipped)}
              >
                {isSkipped ? 'Keep hunk' : 'Skip hunk'}
              </Button>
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
