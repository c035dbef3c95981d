import { ChevronDown, ChevronRight } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { VList, type VListHandle } from 'virtua';
import type { GitMark, RootMarks } from '../../shared/protocol/git.ts';
import { openFile } from '../editor/files.ts';
import { useActiveFile } from '../shell/tabs.ts';
import { showMenu } from '../ui/index.ts';
import { moveInList } from '../ui/keys.ts';
import { describeBranch } from './branch-status.tsx';
import { Mark } from './mark.tsx';
import { parentOf, toLabel } from './paths.ts';
import { useWorkspace } from './store.ts';
import { listActions } from './tree-actions.ts';
import { expandTo, listRows, setExpanded, useTree, type TreeRow } from './tree-store.ts';

/** The marks of files, and a mark for each folder that holds one. */
function spreadMarks(git: readonly RootMarks[]): Map<string, GitMark> {
  const all = new Map(git.flatMap(({ marks }) => Object.entries(marks)));
  for (const path of git.flatMap(({ marks }) => Object.keys(marks))) {
    for (let folder = parentOf(path); folder && !all.has(folder); folder = parentOf(folder))
      all.set(folder, 'modified');
  }
  return all;
}

function activate({ kind, path, isExpanded }: TreeRow): void {
  if (kind === 'folder') setExpanded(path, !isExpanded);
  else openFile(path);
}

/** The row that a key leads to. A letter leads to the next name that starts with it. */
function findTarget(key: string, rows: readonly TreeRow[], index: number): number | undefined {
  if (key === 'Home') return 0;
  if (key === 'End') return rows.length - 1;
  if (key === 'ArrowRight') return rows[index]?.isExpanded ? index + 1 : index;
  if (key === 'ArrowLeft')
    return rows.findLastIndex((row, at) => at < index && row.depth < (rows[index]?.depth ?? 0));
  if (key.length > 1) return moveInList(key, index, rows.length);
  const starts = (row: TreeRow): boolean => row.name.toLowerCase().startsWith(key.toLowerCase());
  const next = rows.findIndex((row, at) => at > index && starts(row));
  return next < 0 ? rows.findIndex(starts) : next;
}

function RowEnd({ row, mark }: { row: TreeRow; mark?: GitMark }): ReactNode {
  const repository = useWorkspace(({ git }) => git.find(({ root }) => root === row.path));
  if (row.error)
    return (
      <span className="tone-danger" title={row.error}>
        unreadable
      </span>
    );
  if (row.depth === 0)
    return repository && <span className="muted truncate tree-branch">{describeBranch(repository)}</span>;
  if (!mark || row.isExpanded) return null;
  return <Mark mark={mark} isFolder={row.kind === 'folder'} />;
}

export function Tree(): ReactNode {
  const { workspace, git } = useWorkspace();
  const tree = useTree();
  const activeFile = useActiveFile();
  const rows = useMemo(() => listRows(workspace?.roots ?? [], tree), [workspace, tree]);
  const marks = useMemo(() => spreadMarks(git), [git]);
  const [cursorPath, setCursorPath] = useState<string>();
  const cursor = Math.max(
    0,
    rows.findIndex((row) => row.path === (cursorPath ?? activeFile)),
  );
  const list = useRef<VListHandle>(null);
  const revealed = useRef<string>(undefined);

  useEffect(() => {
    if (activeFile) expandTo(activeFile);
  }, [activeFile]);
  useEffect(() => {
    const index = rows.findIndex((row) => row.path === activeFile);
    if (index < 0 || revealed.current === activeFile) return;
    revealed.current = activeFile;
    list.current?.scrollToIndex(index, { align: 'nearest' });
  }, [rows, activeFile]);

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[cursor];
    const { key } = event;
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const togglesFolder = row.kind === 'folder' && key === (row.isExpanded ? 'ArrowLeft' : 'ArrowRight');
    if (key === 'Enter' || key === ' ' || togglesFolder) activate(row);
    else {
      const target = findTarget(key, rows, cursor);
      if (target === undefined || !rows[target]) return;
      setCursorPath(rows[target].path);
      list.current?.scrollToIndex(target, { align: 'nearest' });
    }
    event.preventDefault();
  }

  return (
    <VList
      ref={list}
      data={rows}
      itemSize={25}
      className="tree grow"
      role="tree"
      aria-label="Workspace"
      aria-activedescendant={`tree-row-${cursor}`}
      tabIndex={0}
      data-focus="tree"
      onKeyDown={onKeyDown}
      onContextMenu={(event) => rows[cursor] && showMenu(event, listActions(rows[cursor]))}
    >
      {(row, index) => (
        <div
          key={`${row.depth} ${row.path}`}
          id={`tree-row-${index}`}
          role="treeitem"
          aria-level={row.depth + 1}
          aria-expanded={row.kind === 'folder' ? row.isExpanded : undefined}
          aria-selected={row.path === activeFile}
          className={`list-row ${row.ignored ? 'muted' : ''} ${index === cursor ? 'cursor' : ''}`}
          style={{ paddingLeft: 4 + row.depth * 12 }}
          onMouseDown={() => setCursorPath(row.path)}
          onClick={() => activate(row)}
        >
          <span className="tree-twist">
            {row.kind === 'folder' && (row.isExpanded ? <ChevronDown /> : <ChevronRight />)}
          </span>
          <span className="grow truncate" title={toLabel(row.path)}>
            {row.name}
          </span>
          <RowEnd row={row} mark={marks.get(row.path)} />
        </div>
      )}
    </VList>
  );
}
