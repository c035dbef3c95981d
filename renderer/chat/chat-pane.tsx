import './chat.css';
import { Ellipsis, MessageSquare, Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import { ConnectForm } from '../providers/connect.tsx';
import { useProviders } from '../providers/store.ts';
import { CHAT_HEADER_CONTROLS } from '../registry/chat.ts';
import { useVisibleRequests } from '../review/approvals.ts';
import { TrustBanner } from '../safety/trust.tsx';
import { listSessionActions } from '../sessions/actions.ts';
import { useSessions } from '../sessions/store.ts';
import { attempt, Button, EmptyState, ErrorState, IconButton, LoadingState, showMenu } from '../ui/index.ts';
import { Boundary } from '../ui/states.tsx';
import { Composer } from './composer.tsx';
import { draftMessage, openSession, useChat } from './store.ts';
import { Transcript } from './transcript.tsx';

const STARTERS = [
  'Explain how this project is organised',
  'Run the tests and fix what fails',
  'Review my uncommitted changes',
];

function Opening(): ReactNode {
  const status = useProviders((state) => state.status);
  if (!status) return <LoadingState />;
  if (!status.ready) {
    return (
      <div className="column grow scroll">
        <EmptyState
          icon={Plug}
          title="Connect a model"
          action={
            <div className="chat-opening">
              <ConnectForm status={status} />
            </div>
          }
        >
          Only the chat needs one. Everything else works without.
        </EmptyState>
      </div>
    );
  }
  const starters = STARTERS.map((text) => (
    <Button key={text} small onClick={() => draftMessage(text)}>
      {text}
    </Button>
  ));
  return (
    <EmptyState
      icon={MessageSquare}
      title="What shall we work on?"
      action={<div className="chat-opening starters column">{starters}</div>}
    >
      Ask a question, or describe a change.
    </EmptyState>
  );
}

function Conversation({ sessionId }: { sessionId?: string }): ReactNode {
  const isLoading = useChat((state) => state.isLoading);
  const error = useChat((state) => state.error);
  const isEmpty = useChat(({ entries, activity }) => entries.length === 0 && activity.status === 'idle');
  const requests = useVisibleRequests();
  if (error && sessionId) return <ErrorState error={error} onRetry={() => attempt(openSession(sessionId))} />;
  if (isLoading) return <LoadingState />;
  return isEmpty && requests.length === 0 ? <Opening /> : <Transcript key={sessionId} />;
}

export function ChatPane(): ReactNode {
  const sessionId = useChat((state) => state.sessionId);
  const session = useSessions(({ sessions }) => sessions.find(({ id }) => id === sessionId));
  return (
    <section className="column grow" aria-label="Chat">
      <header className="toolbar chat-header">
        <h1 className="grow truncate" title={session?.title}>
          {session?.title ?? 'New session'}
        </h1>
        {CHAT_HEADER_CONTROLS.map(({ id, component: Control }) => (
          <Boundary key={id} quiet>
            <Control sessionId={sessionId} />
          </Boundary>
        ))}
        {session && (
          <IconButton
            icon={Ellipsis}
            label="Session actions"
            onClick={(event) => showMenu(event, listSessionActions(session))}
          />
        )}
      </header>
      <TrustBanner />
      <Conversation sessionId={sessionId} />
      <Composer sessionId={sessionId} />
    </section>
  );
}
