import './terminal.css';
import type { Terminal } from '@xterm/xterm';
import { ChevronDown, Plus, X } from 'lucide-react';
import { useEffect, useRef, type MouseEvent, type ReactNode } from 'react';
import { host } from '../host/client.ts';
import { useHostEvent, useTask } from '../host/use-call.ts';
import { setPaneOpen } from '../shell/layout.ts';
import { loadMonoFont } from '../theme/store.ts';
import { draftMessage } from '../chat/store.ts';
import { fence } from '../chat/fence.ts';
import { attempt, Button, IconButton, Loaded, showMenu } from '../ui/index.ts';
import { TabStrip } from '../ui/tab-strip.tsx';
import { copySelection, openScreen, pasteClipboard } from './screen.ts';
import {
  forgetTerminal,
  noteExited,
  noteOpened,
  openTerminal,
  restoreTerminals,
  showTerminal,
  useTerminals,
} from './store.ts';

function showActions(event: MouseEvent<HTMLElement>, terminal: Terminal): void {
  const selection = terminal.getSelection();
  const onSelection = [
    { label: 'Copy', run: () => copySelection(terminal) },
    { label: 'Add to chat', run: () => draftMessage(fence(selection)) },
  ];
  showMenu(event, [
    ...(selection ? onSelection : []),
    { label: 'Paste', run: () => pasteClipboard(terminal) },
    { label: 'Select all', run: () => terminal.selectAll() },
    { label: 'Clear', run: () => terminal.clear() },
  ]);
}

function Screen({ id, isActive }: { id: string; isActive: boolean }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const terminal = useRef<Terminal>(null);
  const focusRequests = useTerminals((state) => state.focusRequests);
  useEffect(() => {
    if (!element.current) return undefined;
    const screen = openScreen(element.current, id);
    terminal.current = screen.terminal;
    return () => screen.close();
  }, [id]);
  useEffect(() => {
    if (isActive && focusRequests > 0) terminal.current?.focus();
  }, [isActive, focusRequests]);
  return (
    <div
      ref={element}
      className="terminal-screen grow"
      hidden={!isActive}
      onContextMenu={(event) => terminal.current && showActions(event, terminal.current)}
    />
  );
}

export default function TerminalPane(): ReactNode {
  const { terminals, activeId } = useTerminals();
  const ready = useTask('start', () => Promise.all([restoreTerminals(), loadMonoFont()]));
  useHostEvent('terminals/opened', ({ terminal }) => noteOpened(terminal));
  useHostEvent('terminals/exited', ({ terminalId }) => noteExited(terminalId));

  function close(terminalId: string): void {
    forgetTerminal(terminalId);
    attempt(host.call('terminals/close', { terminalId }));
  }

  return (
    <section className="terminal-pane column grow" aria-label="Terminal">
      <header className="row">
        <TabStrip label="Terminals" tabIds={terminals.map(({ id }) => `terminal-${id}`)}>
          {terminals.map(({ id, title, isAgent }) => (
            <div key={id} className={`tab ${id === activeId ? 'active' : ''}`}>
              <button
                type="button"
                role="tab"
                title={
                  isAgent
                    ? 'The agent does not see what you type here. Closing the tab stops the command.'
                    : undefined
                }
                id={`terminal-${id}`}
                aria-selected={id === activeId}
                onClick={() => showTerminal(id)}
              >
                {title}
              </button>
              <IconButton icon={X} label={`Close ${title}`} onClick={() => close(id)} />
            </div>
          ))}
        </TabStrip>
        <IconButton icon={Plus} label="New terminal" onClick={() => attempt(openTerminal())} />
        <span className="grow" />
        <IconButton
          icon={ChevronDown}
          label="Hide the terminal"
          onClick={() => setPaneOpen('terminal', false)}
        />
      </header>
      <Loaded task={ready} label="Starting your shell…">
        {() =>
          terminals.length === 0 ? (
            <div className="state">
              <Button onClick={() => attempt(openTerminal())}>Open a terminal</Button>
            </div>
          ) : (
            terminals.map(({ id }) => <Screen key={id} id={id} isActive={id === activeId} />)
          )
        }
      </Loaded>
    </section>
  );
}
