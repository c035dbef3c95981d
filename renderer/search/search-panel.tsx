import './search.css';
import { CaseSensitive, Regex, WholeWord, X } from 'lucide-react';
import { useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { VList, type VListHandle } from 'virtua';
import type { TextMatch } from '../../shared/protocol/files.ts';
import { plural } from '../../shared/text.ts';
import { openFile } from '../editor/files.ts';
import { useCall } from '../host/use-call.ts';
import { showInSidebar, useLayout } from '../shell/layout.ts';
import { IconButton } from '../ui/index.ts';
import { moveInList } from '../ui/keys.ts';
import { nameOf, parentOf } from '../workspace/paths.ts';

const SWITCHES = [
  { name: 'caseSensitive', label: 'Match case', icon: CaseSensitive },
  { name: 'wholeWord', label: 'Whole words', icon: WholeWord },
  { name: 'regex', label: 'Regular expression', icon: Regex },
] as const;

/** The sidebar is narrow, so little is shown before the match. */
const LEAD_LENGTH = 12;

function Preview({ match: { preview, ranges } }: { match: TextMatch }): ReactNode {
  const start = Math.max(0, (ranges[0]?.[0] ?? 0) - LEAD_LENGTH);
  return (
    <span className="truncate">
      {start > 0 && '…'}
      {ranges.map(([from, to], index) => (
        <span key={from}>
          {preview.slice(ranges[index - 1]?.[1] ?? start, from)}
          <mark>{preview.slice(from, to)}</mark>
        </span>
      ))}
      {preview.slice(ranges.at(-1)?.[1] ?? 0)}
    </span>
  );
}

function summarise(matches: readonly TextMatch[], truncated: boolean): string {
  if (matches.length === 0) return 'Nothing matches. Ignored files are not searched.';
  const count = `${plural(matches.length, 'line')} in ${plural(new Set(matches.map(({ path }) => path)).size, 'file')}`;
  return truncated ? `The first ${count}. Narrow the search to see the rest.` : count;
}

export function SearchPanel(): ReactNode {
  const [params, setParams] = useState({
    query: '',
    glob: '',
    caseSensitive: false,
    wholeWord: false,
    regex: false,
  });
  const [selected, setSelected] = useState(0);
  const isShown = useLayout((state) => state.isSearching);
  const { data, error, loading } = useCall('files/search', isShown && params.query ? params : null, {
    delay: 120,
    refreshOn: ['files/changed'],
  });
  const matches = useMemo(() => data?.matches ?? [], [data]);
  const list = useRef<VListHandle>(null);

  function change(part: Partial<typeof params>): void {
    setParams({ ...params, ...part });
    setSelected(0);
  }

  function open(index: number): void {
    const match = matches[index];
    setSelected(index);
    if (match) openFile(match.path, match.line, match.column);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const next = moveInList(event.key, selected, matches.length);
    if (event.key === 'Escape') showInSidebar('tree');
    else if (event.key === 'Enter') open(selected);
    else if (next === undefined) return;
    else {
      setSelected(next);
      list.current?.scrollToIndex(next, { align: 'nearest' });
    }
    event.preventDefault();
  }

  const status = data ? summarise(matches, data.truncated) : loading && 'Searching…';
  return (
    <search className="search column grow">
      <header className="sidebar-heading row">
        <h2 className="section-title grow">Search</h2>
        {SWITCHES.map(({ name, label, icon }) => (
          <IconButton
            key={name}
            icon={icon}
            label={label}
            aria-pressed={params[name]}
            onClick={() => change({ [name]: !params[name] })}
          />
        ))}
        <IconButton icon={X} label="Close the search" onClick={() => showInSidebar('tree')} />
      </header>
      <input
        className="field"
        data-focus="search"
        aria-label="Search in project"
        placeholder="Text to find"
        value={params.query}
        onFocus={(event) => event.target.select()}
        onChange={(event) => change({ query: event.target.value })}
        onKeyDown={onKeyDown}
      />
      <input
        className="field"
        aria-label="Files to search"
        placeholder="In files: *.py, !tests/**"
        value={params.glob}
        onChange={(event) => change({ glob: event.target.value })}
        onKeyDown={onKeyDown}
      />
      <p className="sidebar-note" role="status">
        {error ? <span className="tone-danger">{error}</span> : status}
      </p>
      <VList
        ref={list}
        data={matches}
        className="grow"
        role="listbox"
        aria-label="Matches"
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {(match, index) => (
          <div key={index}>
            {matches[index - 1]?.path !== match.path && (
              <div className="search-file truncate" title={match.label}>
                <strong>{nameOf(match.label)}</strong> <span className="muted">{parentOf(match.label)}</span>
              </div>
            )}
            <div
              className="list-row"
              role="option"
              aria-selected={index === selected}
              onClick={() => open(index)}
            >
              <span className="search-line">{match.line}</span>
              <Preview match={match} />
            </div>
          </div>
        )}
      </VList>
    </search>
  );
}
