import { GitBranch, Minus, Plus, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';

import type { ChangedFile, RepositoryState } from '../../shared/protocol/repositories.ts';
import { showCommits } from '../history/store.ts';
import { host } from '../host/client.ts';
import { attempt, Chip, confirm, IconButton, RowList } from '../ui/index.ts';
import { Mark } from '../workspace/mark.tsx';
import { nameOf, parentOf } from '../workspace/paths.ts';
import { chooseBranch } from './branches.ts';

export interface Selection {
  root: string;
  file: ChangedFile;
  staged: boolean;
}

interface ListProps {
  repositories: RepositoryState[];
  selection?: Selection;
  onSelect(this: void, selection: Selection): void;
}

type Row =
  | { kind: 'repository' | 'note'; repository: RepositoryState }
  | { kind: 'side'; repository: RepositoryState; staged: boolean; files: ChangedFile[] }
  | { kind: 'file'; repository: RepositoryState; staged: boolean; file: ChangedFile };

function listRows(repository: RepositoryState): Row[] {
  const sides = [true, false].flatMap((staged): Row[] => {
    const files = repository[staged ? 'staged' : 'unstaged'];
    if (files.length === 0) return [];
    return [
      { kind: 'side', repository, staged, files },
      ...files.map((file): Row => ({ kind: 'file', repository, staged, file })),
    ];
  });
  const note: Row[] = sides.length === 0 || repository.operation ? [{ kind: 'note', repository }] : [];
  return [{ kind: 'repository', repository }, ...note, ...sides];
}

export function moveFiles(root: string, files: ChangedFile[], staged: boolean): void {
  attempt(host.call('repositories/move-files', { root, paths: files.map(({ path }) => path), staged }));
}

async function discard(root: string, { path, label }: ChangedFile): Promise<void> {
  const question = {
    title: `Discard the changes to ${label}?`,
    detail: 'You can take this back in Changes.',
    action: 'Discard',
    danger: true,
  };
  if (await confirm(question)) await host.call('repositories/discard', { root, path });
}

function FileRow({
  row,
  selection,
  onSelect,
}: Omit<ListProps, 'repositories'> & { row: Row & { kind: 'file' } }): ReactNode {
  const { file, staged, repository } = row;
  const root = repository.path;

  return (
    <div
      className={`list-row ${selection?.file.path === file.path && selection.staged === staged ? 'selected' : ''}`}
    >
      <button
        type="button"
        className="grow truncate"
        title={file.label}
        onClick={() => onSelect({ root, file, staged })}
      >
        {nameOf(file.label)} <span className="muted">{parentOf(file.label)}</span>
      </button>
      <span className="git-actions">
        {!staged && ['modified', 'deleted'].includes(file.mark) && (
          <IconButton
            icon={Undo2}
            label={`Discard ${file.label}`}
            onClick={() => attempt(discard(root, file))}
          />
        )}
        <IconButton
          icon={staged ? Minus : Plus}
          label={`${staged ? 'Unstage' : 'Stage'} ${file.label}`}
          onClick={() => moveFiles(root, [file], staged)}
        />
      </span>
      <Mark mark={file.mark} />
    </div>
  );
}

function ListRow({ row, selection, onSelect }: Omit<ListProps, 'repositories'> & { row: Row }): ReactNode {
  const { path: root, alias, role, branch, problem, operation } = row.repository;
  if (row.kind === 'file') return <FileRow row={row} selection={selection} onSelect={onSelect} />;
  if (row.kind === 'side') {
    const { staged, files } = row;
    return (
      <div className="git-heading row">
        <span className="section-title grow">
          {staged ? 'Staged' : 'Changes'} {files.length}
        </span>
        <IconButton
          icon={staged ? Minus : Plus}
          label={`${staged ? 'Unstage' : 'Stage'} all in ${alias}`}
          onClick={() => moveFiles(root, files, staged)}
        />
      </div>
    );
  }
  if (row.kind === 'note') {
    return (
      <p className="git-heading muted">
        {problem ?? (operation ? `A ${operation} is in progress.` : 'No changes.')}
      </p>
    );
  }
  return (
    <div className="git-repository row">
      <button
        type="button"
        className="grow truncate"
        title="Show its history"
        disabled={Boolean(problem)}
        onClick={() => showCommits(root)}
      >
        <strong>{alias}</strong> <span className="muted">{role}</span>
      </button>
      {branch && (
        <Chip icon={GitBranch} title="Switch or create a branch" onClick={() => attempt(chooseBranch(root))}>
          <span className="truncate">{branch}</span>
        </Chip>
      )}
    </div>
  );
}

export function RepositoryList({ repositories, ...rest }: ListProps): ReactNode {
  return (
    <RowList className="git-list grow" data={repositories.flatMap(listRows)}>
      {(row, index) => <ListRow key={index} row={row} {...rest} />}
    </RowList>
  );
}
