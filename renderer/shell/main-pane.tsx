import { X } from 'lucide-react';
import { lazy, useEffect, useRef, type ReactNode } from 'react';
import { useFiles } from '../editor/files.ts';
import { VIEWS } from '../registry/views.ts';
import { usePendingEdits } from '../review/approvals.ts';
import { attempt, IconButton } from '../ui/index.ts';
import { Boundary } from '../ui/states.tsx';
import { nameOf, parentOf, toLabel } from '../workspace/paths.ts';
import { closeTab, isClosable, orderTabs, stepTab } from './tab-order.ts';
import { isSameTab, showTab, useTabs, type Tab } from './tabs.ts';

const FileEditor = lazy(() => import('../editor/file-editor.tsx'));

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
    if (document.activeElement?.role === 'tab') ref.current?.querySelector('button')?.focus();
  }, [isActive]);
  return (
    <div ref={ref} className={`tab ${isActive ? 'active' : ''} ${isDirty ? 'dirty' : ''}`}>
      <button
        type="button"
        role="tab"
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
  const files = opened.filter(({ kind }) => kind === 'file');
  const hasNamesake = (tab: Tab): boolean =>
    tab.kind === 'file' && files.some(({ id }) => id !== tab.id && nameOf(id) === nameOf(tab.id));
  return (
    <main className="pane">
      <div
        className="tab-strip"
        role="tablist"
        aria-label="Views and files"
        onWheel={(event) => event.currentTarget.scrollBy({ left: event.deltaY })}
        onKeyDown={({ key }) => /^Arrow(Left|Right)$/.test(key) && stepTab(key === 'ArrowLeft' ? -1 : 1)}
      >
        {orderTabs(opened).map((tab) => (
          <TabButton
            key={tab.id}
            tab={tab}
            isActive={isSameTab(tab, active)}
            hasNamesake={hasNamesake(tab)}
          />
        ))}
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
