import './safety.css';
import { ScrollText } from 'lucide-react';
import { useState, type ReactNode } from 'react';

import { MODE_LABELS, MODES } from '../../shared/modes.ts';
import type { AuditDecision, AuditEntry } from '../../shared/protocol/safety.ts';
import { openSession } from '../chat/store.ts';
import { useCall } from '../host/use-call.ts';
import { Verbatim } from '../review/verbatim.tsx';
import { openView } from '../shell/tabs.ts';
import { attempt, Button, EmptyState, Loaded, RowList, SearchField, Segmented } from '../ui/index.ts';
import { Reason } from '../ui/reason.tsx';

const PAGE = 500;
const MAX_SHOWN = 10_000;
const COLOURS: Record<AuditDecision, string> = {
  allowed: 'muted',
  approved: 'tone-success',
  rejected: 'tone-warning',
  unanswered: 'tone-warning',
  denied: 'tone-danger',
  failed: 'tone-danger',
  planned: 'tone-accent',
};
const SCOPES = [
  { value: 'all', label: 'All' },
  { value: 'notable', label: 'Asked or refused' },
] as const;

function formatTime(time: number): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return isToday
    ? date.toLocaleTimeString('en-GB')
    : date.toLocaleDateString('en-GB', { month: 'short', day: 'numeric' });
}

function Details({ entry }: { entry: AuditEntry }): ReactNode {
  const { createdAt, caller, subject, reason, confinement, outcome, sessionId } = entry;
  const mode = MODES.find((candidate) => candidate === entry.mode);
  const facts = [
    new Date(createdAt).toLocaleString('en-GB'),
    `from: ${caller}`,
    mode && `${MODE_LABELS[mode].name} mode`,
    confinement,
    outcome,
  ];
  return (
    <div className="audit-details column">
      {subject && <Verbatim text={subject} />}
      {reason && (
        <span>
          <Reason text={reason} />
        </span>
      )}
      <div className="row">
        <span className="muted grow">{facts.filter(Boolean).join(' · ')}</span>
        {sessionId && (
          <Button small onClick={() => attempt(openSession(sessionId))}>
            Open session
          </Button>
        )}
      </div>
    </div>
  );
}

function Row({
  entry,
  isOpen,
  onToggle,
}: {
  entry: AuditEntry;
  isOpen: boolean;
  onToggle: () => void;
}): ReactNode {
  return (
    <div>
      <button type="button" className="list-row audit-row" aria-expanded={isOpen} onClick={onToggle}>
        <span className="muted">{formatTime(entry.createdAt)}</span>
        <span className={COLOURS[entry.decision]}>{entry.decision}</span>
        <span className="truncate">{entry.tool}</span>
        <span className="mono truncate">{entry.subject}</span>
        <span className="muted truncate">
          <Reason text={entry.reason} />
        </span>
      </button>
      {isOpen && <Details entry={entry} />}
    </div>
  );
}

export default function AuditView(): ReactNode {
  const [query, setQuery] = useState('');
  const [scope, setScope] = useState<'all' | 'notable'>('all');
  const [limit, setLimit] = useState(PAGE);
  const [openId, setOpenId] = useState<number>();
  const onlyNotable = scope === 'notable';
  const task = useCall(
    'audit/list',
    { query, onlyNotable, limit },
    { refreshOn: ['audit/added'], delay: 150 },
  );
  const isFiltered = query !== '' || onlyNotable;
  return (
    <>
      <div className="toolbar">
        <SearchField
          label="Filter the audit log"
          placeholder="Filter by tool, command, path or reason"
          value={query}
          onChange={setQuery}
        />
        <Segmented label="Decisions" options={SCOPES} value={scope} onChange={setScope} />
        <Button small onClick={() => openView('permissions')}>
          Rules
        </Button>
      </div>
      <Loaded task={task}>
        {(entries) =>
          entries.length === 0 ? (
            <EmptyState icon={ScrollText} title={isFiltered ? 'No decision matches' : 'No decisions yet'}>
              {isFiltered
                ? 'Widen the filter.'
                : 'Every tool call is listed here, with why it went ahead or did not.'}
            </EmptyState>
          ) : (
            <>
              <RowList aria-label="Audit log" role="log" data={entries}>
                {(entry) => (
                  <Row
                    key={entry.id}
                    entry={entry}
                    isOpen={entry.id === openId}
                    onToggle={() => setOpenId(entry.id === openId ? undefined : entry.id)}
                  />
                )}
              </RowList>
              {entries.length === limit && limit < MAX_SHOWN && (
                <Button variant="ghost" onClick={() => setLimit(limit + PAGE)}>
                  Show earlier decisions
                </Button>
              )}
            </>
          )
        }
      </Loaded>
    </>
  );
}
