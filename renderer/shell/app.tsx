import './shell.css';
import { lazy, useState, type ComponentProps, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { ChatPane } from '../chat/chat-pane.tsx';
import { STATUS_ITEMS } from '../registry/status-items.ts';
import { Layers } from '../ui/layers.tsx';
import { Boundary } from '../ui/states.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { DropZone } from '../workspace/drop-zone.tsx';
import { useWorkspace } from '../workspace/store.ts';
import { Welcome } from '../workspace/welcome.tsx';
import { PANE_HANDLES, recallColumns, rememberColumns, useLayout, type Pane } from './layout.ts';
import { MainPane } from './main-pane.tsx';
import { Sidebar } from './sidebar.tsx';

const TerminalPane = lazy(() => import('../terminal/terminal-pane.tsx'));

/** Its content stays mounted while it is shut, so that terminals go on drawing. */
function ShuttablePanel({ id, children, ...sizes }: ComponentProps<typeof Panel> & { id: Pane }): ReactNode {
  const isOpen = useLayout((state) => state[id]);
  return (
    <Panel
      id={id}
      collapsible
      panelRef={PANE_HANDLES[id]}

      onResize={({ inPixels }) => useLayout.setState({ [id]: inPixels > 0 })}
      {...sizes}
    >
      <div className="pane" hidden={!isOpen}>
        <Boundary>{children}</Boundary>
      </div>
    </Panel>
  );
}

function Panes(): ReactNode {
  const [columns] = useState(recallColumns);
  const rows = useDefaultLayout({ id: 'rows' });
  return (
    <Group className="grow" defaultLayout={columns} onLayoutChanged={rememberColumns}>
      <ShuttablePanel
        id="sidebar"
        groupResizeBehavior="preserve-pixel-size"
        defaultSize={232}
        minSize={180}
        maxSize="40%"
      >
        <Sidebar />
      </ShuttablePanel>
      <Separator className="divider" aria-label="Resize the sidebar" />
      <Panel id="chat" panelRef={PANE_HANDLES.chat} defaultSize="29%" minSize={296}>
        <div className="pane">
          <Boundary>
            <ChatPane />
          </Boundary>
        </div>
      </Panel>
      <Separator className="divider" aria-label="Resize the chat" />
      <Panel id="work" minSize={320}>
        <Group
          orientation="vertical"
          defaultLayout={rows.defaultLayout}
          onLayoutChanged={rows.onLayoutChanged}
        >
          <Panel id="main" minSize={160}>
            <MainPane />
          </Panel>
          <Separator className="divider" aria-label="Resize the terminal" />
          <ShuttablePanel id="terminal" defaultSize="22%" minSize={90}>
            <TerminalPane />
          </ShuttablePanel>
        </Group>
      </Panel>
    </Group>
  );
}

function StatusBar(): ReactNode {
  return (
    <footer className="status-bar row">
      {(['left', 'right'] as const).map((side) => (
        <div key={side} className="row">
          {STATUS_ITEMS.filter((item) => item.side === side).map(({ id, component: Item }) => (
            <Boundary key={id} quiet>
              <Item />
            </Boundary>
          ))}
        </div>
      ))}
    </footer>
  );
}

export function App(): ReactNode {
  const workspace = useWorkspace((state) => state.workspace);
  return (
    <>
      <div className="pane" key={workspace?.id}>
        {workspace === null && <Welcome />}
        {workspace && <Panes />}
        {workspace && <StatusBar />}
      </div>
      <DropZone />
      <Toasts />
      <Layers />
    </>
  );
}
