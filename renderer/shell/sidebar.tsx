import { Plus, Search, TextSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import { Outline } from '../intel/outline.tsx';
import { SearchPanel } from '../search/search-panel.tsx';
import { SessionList } from '../sessions/session-list.tsx';
import { attempt, IconButton } from '../ui/index.ts';
import { formatShortcut } from '../ui/keys.ts';
import { chooseExtraFolder } from '../workspace/open.ts';
import { Tree } from '../workspace/tree.tsx';
import { openPalette } from './commands.ts';
import { showInSidebar, useLayout } from './layout.ts';

export function Sidebar(): ReactNode {
  const isSearching = useLayout((state) => state.isSearching);
  const addFolder = (): void => attempt(chooseExtraFolder());
  return (
    <nav className="sidebar column grow" aria-label="Sidebar">
      <button type="button" className="palette-button row muted" onClick={openPalette}>
        <Search />
        <span className="grow truncate">Search or run…</span>
        <kbd>{formatShortcut('CmdOrCtrl+K')}</kbd>
      </button>
      <div className="column grow" hidden={!isSearching}>
        <SearchPanel />
      </div>
      <div className="column grow" hidden={isSearching}>
        <SessionList />
        <header className="sidebar-heading row">
          <h2 className="section-title grow">Workspace</h2>
          <IconButton icon={TextSearch} label="Search in project" onClick={() => showInSidebar('search')} />
          <IconButton icon={Plus} label="Add a folder" onClick={addFolder} />
        </header>
        <Tree />
        <Outline />
        <button type="button" className="drop-target" onClick={addFolder}>
          Drop a folder to add it
        </button>
      </div>
    </nav>
  );
}
