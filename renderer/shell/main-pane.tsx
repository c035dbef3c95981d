import { ChevronDown, Maximize2, Minimize2, X } from 'lucide-react';
import { lazy, useEffect, useRef, type ReactNode } from 'react';
import { useFiles } from '../editor/files.ts';
import { VIEWS } from '../registry/views.ts';
import { usePendingEdits } from '../review/approvals.ts';
import { attempt, IconButton, showMenu } from '../ui/index.ts';
import type { MenuItem } from '../ui/menu.tsx';
import { Boundary } from '../ui/states.tsx';
import { TabStrip } from '../ui/tab-strip.tsx';
import { nameOf, parentOf, toLabel } from '../workspace/paths.ts';
import { toggleRoom, useLayout } from './layout.ts';
import { closeTab, isClosable, orderTabs, stepTab } from './tab-order.ts';
import { isSameTab, showTab, useTabs, type Tab } from './tabs.ts';

const FileEditor = lazy(() => import('../editor/file-editor.tsx'));

const toElementId = ({ kind, id }: Tab): string => `${kind}-${encodeURIComponent(id)}`;

/** The strip has room for neither every view nor many files. */
function listTabs(shown: readonly Tab[], active: Tab): MenuItem[] {
  const toItem = (tab: Tab, label: string): MenuItem => ({
    label,
    checked: isSameTab(tab, active),
    run: () => showTab(tab),
  });
  const others = shown.filter((tab) => isClosable(tab) && !isSameTab(tab, active));
  async function closeOthers(): Promise<void> {
    for (const tab of others) await closeTab(tab);
  }
  return [
    ...VIEWS.map(({ id, title }) => toItem({ kind: 'view', id }, title)),
    ...shown.filter(({ kind }) => kind === 'file').map((tab) => toItem(tab, toLabel(tab.id))),
    ...(others.length > 0 ? [{ label: 'Close other tabs', icon: X, run: closeOthers }] : []),
  ];
}

function TabButton({
  tab,
  isActive,
  hasNamesake,
}: {
  tab: Tab;
  isActive: boolean;
  hasNamesake: boolean;
}): ReactNode {
  const isFile = tab.kind === 'file';
  const title = isFile ? nameOf(tab.id) : VIEWS.find((view) => view.id === tab.id)?.title;
  const isDirty = useFiles((state) => isFile && state.files[tab.id]?.isDirty);
  const pending = usePendingEdits();
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!isActive) return;
    ref.current?.scrollIntoView({ inline: 'nearest', block: 'nearest' });
    // A file that was asked for takes the focus itself.
    const isAskedFor = useFiles.getState().destination?.path === tab.id;
    if (document.activeElement?.role === 'tab' && !isAskedFor) ref.current?.querySelector('button')?.focus();
  }, [isActive, tab.id]);
  return (
    <div ref={ref} className={`tab ${isActive ? 'active' : ''} ${isDirty ? 'dirty' : ''}`}>
      <button
        type="button"
        role="tab"
        id={toElementId(tab)}
        aria-selected={isActive}
        tabIndex={isActive ? 0 : -1}
        data-focus={isActive ? 'tab' : undefined}
        title={isFile ? toLabel(tab.id) : undefined}
        onClick={() => showTab(tab)}
        onAuxClick={(event) => event.button === 1 && attempt(closeTab(tab))}
      >
        {title}
        {hasNamesake && <span className="muted"> {nameOf(parentOf(tab.id))}</span>}
        {tab.id === 'changes' && pending && <span className="tab-count">{pending.files.length}</span>}
      </button>
      {isClosable(tab) && (
        <IconButton
          icon={X}
          tabIndex={-1}
          label={`Close ${title}${isDirty ? ' (unsaved)' : ''}`}
          onClick={() => attempt(closeTab(tab))}
        />
      )}
    </div>
  );
}

export function MainPane(): ReactNode {
  const { opened, active } = useTabs();
  const isRoomy = useLayout(({ sidebar, terminal }) => !sidebar && !terminal);
  const tabs = orderTabs(opened);
  const files = opened.filter(({ kind }) => kind === 'file');
  const hasNamesake = (tab: Tab): boolean =>
    tab.kind === 'file' && files.some(({ id }) => id !== tab.id && nameOf(id) === nameOf(tab.id));
  return (
    <main className="pane">
      <div className="tab-bar">
        <TabStrip
          label="Views and files"
          tabIds={tabs.map(toElementId)}
          onKeyDown={({ key }) => /^Arrow(Left|Right)$/.test(key) && stepTab(key === 'ArrowLeft' ? -1 : 1)}
        >
          {tabs.map((tab) => (
            <TabButton
              key={tab.id}
              tab={tab}
              isActive={isSameTab(tab, active)}
              hasNamesake={hasNamesake(tab)}
            />
          ))}
        </TabStrip>
        <IconButton
          icon={ChevronDown}
          label="All views and open files"
          aria-haspopup="menu"
          onClick={(event) => showMenu(event, listTabs(tabs, active))}
        />
        <IconButton
          icon={isRoomy ? Minimize2 : Maximize2}
          label={`${isRoomy ? 'Show' : 'Hide'} the sidebar and the terminal`}
          onClick={toggleRoom}
        />
      </div>
      {VIEWS.filter(({ id }) => opened.some((tab) => tab.id === id)).map(({ id, title, component: View }) => (
        <div key={id} className="column grow" role="tabpanel" aria-label={title} hidden={active.id !== id}>
          <Boundary>
            <View />
          </Boundary>
        </div>
      ))}
      {active.kind === 'file' && (
        <div className="column grow" role="tabpanel" aria-label={nameOf(active.id)}>
          <Boundary>
            <FileEditor path={active.id} />
          </Boundary>
        </div>
      )}
    </main>
  );
}
