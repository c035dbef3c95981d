import { FileText } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { VList } from 'virtua';
import type { PatchHunk } from '../../shared/protocol/git.ts';
import type { ChangedFile } from '../../shared/protocol/repositories.ts';
import { openFile } from '../editor/files.ts';
import { host } from '../host/client.ts';
import { useCall } from '../host/use-call.ts';
import { attempt, Button, EmptyState, Loaded } from '../ui/index.ts';
import { moveFiles } from './repository-list.tsx';

const LINE_CLASSES: Record<string, string> = { '+': 'added', '-': 'removed', '\\': 'muted' };

type Row = { hunk: PatchHunk } | { text: string; line?: number };

function listRows(hunk: PatchHunk): Row[] {
  let line = hunk.line;
  return [{ hunk }, ...hunk.lines.map((text) => ({ text, line: /^[-\\]/.test(text) ? undefined : line++ }))];
}

function explainAbsence({ mark }: ChangedFile): string {
  if (mark === 'untracked') return 'Git does not track this file yet, so it is staged whole.';
  if (mark === 'conflicted') return 'Resolve its conflicts in the editor, then stage it.';
  return 'It is binary or empty, or only its permissions changed.';
}

export function Hunks({
  root,
  file,
  staged,
}: {
  root: string;
  file: ChangedFile;
  staged: boolean;
}): ReactNode {
  const side = { root, path: file.path, staged };
  const task = useCall('repositories/hunks', side, { refreshOn: ['git/changed'] });
  const verb = staged ? 'Unstage' : 'Stage';

  function renderRow(row: Row, index: number): ReactElement {
    if ('text' in row) {
      return (
        <div key={index} className={`git-line mono ${LINE_CLASSES[row.text.charAt(0)] ?? ''}`}>
          <span className="muted">{row.line}</span>
          {row.text}
        </div>
      );
    }
    return (
      <div key={index} className="git-hunk row">
        <span className="grow truncate mono muted">
          {row.hunk.heading.replace(/^@@.*?@@ ?/, '') || `Line ${row.hunk.line}`}
        </span>
        <Button
          small
          onClick={() => attempt(host.call('repositories/move-hunk', { ...side, id: row.hunk.id }))}
        >
          {verb} hunk
        </Button>
      </div>
    );
  }

  return (
    <>
      <div className="toolbar">
        <span className="grow truncate">
          <strong>{file.label}</strong> <span className="muted">{staged ? 'staged' : 'not staged'}</span>
        </span>
        {file.mark !== 'deleted' && (
          <Button small onClick={() => openFile(file.path, task.data?.[0]?.line)}>
            Open
          </Button>
        )}
        <Button small onClick={() => moveFiles(root, [file], staged)}>
          {verb} file
        </Button>
      </div>
      <Loaded task={task}>
        {(hunks) =>
          hunks.length > 0 ? (
            <VList className="grow" tabIndex={0} data={hunks.flatMap(listRows)}>
              {renderRow}
            </VList>
          ) : (
            <EmptyState icon={FileText} title="No hunks to choose from">
              {explainAbsence(file)}
            </EmptyState>
          )
        }
      </Loaded>
    </>
  );
}
