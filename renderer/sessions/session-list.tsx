import './sessions.css';
import { GitBranchPlus, Plus, Search } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import type { SessionInfo, SessionStatus } from '../../shared/protocol/sessions.ts';
import { openSession, startNewSession, useChat } from '../chat/store.ts';
import { attempt, IconButton, showMenu } from '../ui/index.ts';
import { describeAge } from '../ui/time.ts';
import { deleteSession, listSessionActions, renameSession, showSessionSearch } from './actions.ts';
import { useUnread } from './attention.ts';
import { useSessions } from './store.ts';
import { startWorktreeSession } from './worktrees.tsx';

/** Older ones are reached through the search. */
const MAX_LISTED = 50;
const STATUS_WORDS: Record<SessionStatus, string> = {
  idle: 'Idle',
  running: 'Working',
  waiting: 'Waiting for you',
};

function onKeyDown(event: KeyboardEvent<HTMLElement>, session: SessionInfo): void {
  const { key, currentTarget: row } = event;
  const neighbour = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[key];
  if (key === 'F2') attempt(renameSession(session));
  else if (key === 'Delete') attempt(deleteSession(session));
  else if (neighbour instanceof HTMLElement) neighbour.focus();
  else return;
  event.preventDefault();
}

export function SessionList(): ReactNode {
  const sessions = useSessions((state) => state.sessions);
  const unread = useUnread();
  const activeId = useChat((state) => state.sessionId);
  return (
    <>
      <header className="sidebar-heading row">
        <h2 className="section-title grow">Sessions</h2>
        <IconButton icon={Search} label="Search sessions" onClick={showSessionSearch} />
        <IconButton
          icon={GitBranchPlus}
          label="Start in a worktree"
          onClick={() => attempt(startWorktreeSession())}
        />
        <IconButton icon={Plus} label="New session" onClick={startNewSession} />
      </header>
      {sessions.length === 0 && <p className="sidebar-note">Your first message starts one.</p>}
      <div className="sessions scroll" role="listbox" aria-label="Sessions">
        {sessions.slice(0, MAX_LISTED).map((session, index) => (
          <button
            key={session.id}
            type="button"
            role="option"
            className="list-row"
            tabIndex={index === 0 ? 0 : -1}
            aria-selected={session.id === activeId}
            title={`${session.title}\n${STATUS_WORDS[session.status]} · ${describeAge(session.updatedAt)}`}
            onClick={() => attempt(openSession(session.id))}
            onContextMenu={(event) => showMenu(event, listSessionActions(session))}
            onKeyDown={(event) => onKeyDown(event, session)}
          >
            <span className={`session-dot ${session.status} ${unread[session.id] ? 'unread' : ''}`} />
            <span className="truncate">{session.title}</span>
            {session.worktree && <span className="session-worktree muted">worktree</span>}
          </button>
        ))}
      </div>
    </>
  );
}
