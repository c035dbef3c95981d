import { Brain, CircleAlert, FoldVertical, Info, TriangleAlert } from 'lucide-react';
import { lazy, memo, Suspense, useId, type ReactNode } from 'react';
import { abbreviate, takeEnd } from '../../shared/text.ts';
import type { NoticeMessage, ReplyBlock, ToolCall, TranscriptEntry } from '../../shared/transcript.ts';
import { Attachments } from '../attachments/attachments.tsx';
import { openFile } from '../editor/files.ts';
import { ChangeCard, TurnCard } from '../review/change-card.tsx';
import { Boundary } from '../ui/states.tsx';
import { Disclosure } from './disclosure.tsx';
import { FinishedRow } from './tool-row.tsx';

const Markdown = lazy(() => import('./markdown.tsx'));

/** A quoted path, or a word that has a dot or a slash inside it. */
const MENTION = /((?<=^|[\s(])@(?:"[^"\n]+"|[\w-]*[./][\w./-]*\w))/;
const NOTICE_ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

export function UserText({ text, isQueued }: { text: string; isQueued?: boolean }): ReactNode {
  return (
    <div className={`user-text ${isQueued ? 'queued' : ''}`}>
      {text.split(MENTION).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <button
            key={index}
            type="button"
            className="link"
            onClick={() => openFile(part.slice(1).replaceAll('"', ''))}
          >
            {part}
          </button>
        ),
      )}
      {isQueued && <small className="muted">Queued for the next step</small>}
    </div>
  );
}

function Thinking({ id, text, isLive }: { id: string; text: string; isLive?: boolean }): ReactNode {
  const glimpse = abbreviate(isLive ? takeEnd(text, 60) : text, 120);
  return (
    <Disclosure
      id={id}
      summary={
        <>
          <Brain className="muted" />
          <span className="muted truncate">
            {isLive ? 'Thinking' : 'Thought'} · {glimpse}
          </span>
        </>
      }
    >
      <p className="thinking muted">{text}</p>
    </Disclosure>
  );
}

export function Reply({
  id,
  blocks,
  isLive,
}: {
  id?: number;
  blocks: readonly ReplyBlock[];
  isLive?: boolean;
}): ReactNode {
  const draftId = useId();
  return blocks.map((block, index) => {
    if (block.type === 'call' || block.text.trim() === '') return null;
    if (block.type === 'thinking') {
      return (
        <Thinking
          key={index}
          id={`${id ?? draftId} ${index}`}
          text={block.text}
          isLive={isLive && index === blocks.length - 1}
        />
      );
    }
    return (
      <div key={index} className="markdown">
        <Suspense fallback={<p>{block.text}</p>}>
          <Markdown text={block.text} />
        </Suspense>
      </div>
    );
  });
}

function Notice({
  id,
  message: { level, text, compaction },
}: {
  id: number;
  message: NoticeMessage;
}): ReactNode {
  if (compaction?.summary) {
    return (
      <Disclosure
        id={`${id} summary`}
        summary={
          <>
            <FoldVertical className="muted" />
            <span className="muted truncate">{text}</span>
          </>
        }
      >
        <Reply blocks={[{ type: 'text', text: compaction.summary }]} />
      </Disclosure>
    );
  }
  const Icon = NOTICE_ICONS[level];
  return (
    text && (
      <div className={`notice ${level}`} role={level === 'error' ? 'alert' : undefined}>
        <Icon />
        <span>{text}</span>
      </div>
    )
  );
}

interface EntryProps {
  entry: TranscriptEntry;
  call?: ToolCall;
  endsChange: boolean;
}

export const Entry = memo(function Entry({
  entry: { id, message },
  call,
  endsChange,
}: EntryProps): ReactNode {
  return (
    <article className="entry">
      <Boundary>
        {message.role === 'user' && <UserText text={message.text} />}
        {message.role === 'assistant' && <Reply id={id} blocks={message.blocks} />}
        {message.role === 'notice' &&
          (message.reviews ? (
            <TurnCard text={message.text} changeIds={message.reviews} />
          ) : (
            <Notice id={id} message={message} />
          ))}
        {message.role === 'tool' && <FinishedRow message={message} call={call} />}
        {'attachments' in message && <Attachments list={message.attachments} />}
        {message.role === 'tool' && endsChange && <ChangeCard changeId={message.changeId} />}
      </Boundary>
    </article>
  );
});
