import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import type { Hunk } from '../../shared/hunks.ts';
import type { FileDiff } from '../../shared/protocol/approvals.ts';
import { mountDiff, type DiffEditor, type MountedDiff } from './mount-diff.ts';
import { ReviewZones } from './review-zones.tsx';
import { amend } from './review.ts';
import type { Review } from './types.ts';

interface FileDiffEditorProps {
  file: FileDiff;
  hunks: readonly Hunk[];
  splitWidth: number;
  /** Lets the new text be amended, commented on and skipped by the hunk. */
  review?: Review;
}

export default function FileDiffEditor({ file, hunks, splitWidth, review }: FileDiffEditorProps): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const diff = useRef<MountedDiff>(null);
  const [editor, setEditor] = useState<DiffEditor>();
  const text = review?.get(file.path).amended ?? file.after ?? '';
  const mount = useEffectEvent((target: HTMLElement) => mountDiff(target, file, text, review !== undefined));
  const onEdit = useEffectEvent((typed: string) =>
    review?.update(file.path, (current) => amend(file, current, typed)),
  );

  useEffect(() => {
    if (!element.current) return undefined;
    diff.current = mount(element.current);
    const { editor: mounted, unmount } = diff.current;
    const side = mounted.getModifiedEditor();
    side.onDidChangeModelContent(() => onEdit(side.getValue()));
    mounted.onDidChangeModel(() => setEditor(mounted.getModel() ? mounted : undefined));
    return unmount;
  }, [file.path, file.before, file.after]);
  useEffect(() => diff.current?.setSplitWidth(splitWidth), [splitWidth, file.path, file.before, file.after]);

  // Only a discarded amendment changes the text from outside.
  const isAmended = text !== file.after;
  useEffect(() => {
    const side = editor?.getModifiedEditor();
    if (!isAmended && file.after !== null && !file.after.includes('\r') && side?.getValue() !== file.after)
      side?.setValue(file.after);
  }, [editor, isAmended, file.after]);

  return (
    <div className={`diff-editor ${review ? 'reviewable' : ''}`}>
      <div ref={element} className="diff-surface" />
      {editor && review && <ReviewZones editor={editor} path={file.path} hunks={hunks} review={review} />}
    </div>
  );
}
