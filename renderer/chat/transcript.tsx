import { ArrowDown } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type ReactNode, type UIEvent } from 'react';
import { Virtualizer } from 'virtua';
import { callsOf, type ToolCall, type TranscriptEntry } from '../../shared/transcript.ts';
import { foldChecklists } from '../agent/checklist.tsx';
import { ApprovalCard } from '../review/approval-card.tsx';
import { useVisibleRequests } from '../review/approvals.ts';
import { PlanCard } from '../safety/modes.tsx';
import { attempt, IconButton, Spinner } from '../ui/index.ts';
import { Entry, Reply, UserText } from './messages.tsx';
import { loadEarlier, useChat } from './store.ts';
import { RunningRow } from './tool-row.tsx';

/** Within this many pixels of the end the view follows new text; of the start, it loads earlier messages. */
const END_SLACK = 30;
const START_SLACK = 400;

interface Row {
  entry: TranscriptEntry;
  call?: ToolCall;
  /** The last of the calls whose edits were applied together. */
  endsChange: boolean;
}

function toRows(entries: readonly TranscriptEntry[]): Row[] {
  const calls = new Map<string, ToolCall>();
  const changeEnds = new Map<string | undefined, number>();
  for (const { id, message } of entries) {
    if (message.role === 'assistant') for (const call of callsOf(message)) calls.set(call.id, call);
    if (message.role === 'tool' && message.changeId) changeEnds.set(message.changeId, id);
  }
  return foldChecklists(entries)
    .filter(
      ({ message }) => message.role !== 'assistant' || message.blocks.some((block) => block.type !== 'call'),
    )
    .map((entry) => {
      const tool = entry.message.role === 'tool' ? entry.message : undefined;
      return {
        entry,
        call: tool && calls.get(tool.callId),
        endsChange: changeEnds.get(tool?.changeId) === entry.id,
      };
    });
}

/** What is under way. It stays outside the virtual list, so that streaming redraws nothing else. */
function LiveTail(): ReactNode {
  const draft = useChat((state) => state.draft);
  const { status, calls, queued, note } = useChat((state) => state.activity);
  const requests = useVisibleRequests();
  const isQuiet = status === 'running' && draft.length === 0 && calls.length === 0;
  return (
    <>
      <Reply blocks={draft} isLive />
      {calls.map((call) => (
        <RunningRow key={call.callId} call={call} isWaiting={status === 'waiting'} />
      ))}
      {requests.map((request) => (
        <ApprovalCard key={request.id} request={request} />
      ))}
      <PlanCard />
      {queued.map((text, index) => (
        <UserText key={index} text={text} isQueued />
      ))}
      {(note ?? isQuiet) && (
        <div className="chat-line row muted" role="status">
          <Spinner />
          {note ?? 'Working…'}
        </div>
      )}
    </>
  );
}

export function Transcript(): ReactNode {
  const entries = useChat((state) => state.entries);
  const wasPrepended = useChat((state) => state.wasPrepended);
  const rows = useMemo(() => toRows(entries), [entries]);
  const scroller = useRef<HTMLDivElement>(null);
  const lastScroll = useRef({ top: 0, height: 0 });
  const [isFollowing, setFollowing] = useState(true);

  useEffect(() => {
    const element = scroller.current;
    if (!isFollowing || !element?.firstElementChild) return undefined;
    const observer = new ResizeObserver(() => element.scrollTo({ top: element.scrollHeight }));
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, [isFollowing]);

  // The user's own message, and a question for them, are always brought into view.
  useEffect(
    () =>
      useChat.subscribe(({ entries: now, activity }, before) => {
        const hasSent = now.at(-1) !== before.entries.at(-1) && now.at(-1)?.message.role === 'user';
        if (hasSent || (activity.status === 'waiting' && before.activity.status !== 'waiting'))
          setFollowing(true);
      }),
    [],
  );

  function onScroll({ currentTarget }: UIEvent): void {
    const { scrollTop: top, scrollHeight: height, clientHeight } = currentTarget;
    const last = lastScroll.current;
    if (height - top - clientHeight < END_SLACK) {
      if (top > last.top) setFollowing(true);
    } else if (top < last.top && height - last.height > top - last.top) setFollowing(false);
    if (top < START_SLACK && top < last.top) attempt(loadEarlier());
    lastScroll.current = { top, height };
  }

  return (
    <div className="transcript column grow">
      <div
        ref={scroller}
        className="grow scroll"
        role="log"
        aria-label="Conversation"
        aria-live="off"
        tabIndex={0}
        onScroll={onScroll}
        onWheel={({ deltaY, currentTarget }) =>
          deltaY < 0 && currentTarget.scrollTop > 0 && setFollowing(false)
        }
      >
        <div className="transcript-content">
          <Virtualizer data={rows} scrollRef={scroller} shift={wasPrepended}>
            {(row) => <Entry key={row.entry.id} {...row} />}
          </Virtualizer>
          <LiveTail />
        </div>
      </div>
      {!isFollowing && (
        <IconButton
          className="jump-to-end"
          icon={ArrowDown}
          label="Jump to the latest"
          onClick={() => setFollowing(true)}
        />
      )}
    </div>
  );
}
