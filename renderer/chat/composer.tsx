import { ArrowUp, Square } from 'lucide-react';
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { answerQuestion } from '../agent/question.tsx';
import { AttachButton, UnsentAttachments } from '../attachments/attachments.tsx';
import { attachPasted, takeAttached, useAttached } from '../attachments/store.ts';
import { useTask } from '../host/use-call.ts';
import { ChoiceList } from '../palette/picker.tsx';
import { showConnectDialog } from '../providers/connect.tsx';
import { useProviders } from '../providers/store.ts';
import { COMPOSER_CONTROLS, SLASH_COMMANDS } from '../registry/chat.ts';
import { useVisibleRequests } from '../review/approvals.ts';
import { attempt, Button } from '../ui/index.ts';
import { moveInList } from '../ui/keys.ts';
import { Boundary } from '../ui/states.tsx';
import { findTrigger, listCompletions } from './completions.ts';
import { sendToAgent, setUnsent, stopAgent, useChat, useUnsent } from './store.ts';

function submit(typed: string, sessionId?: string): void {
  const text = typed.trim();
  const [, name, argument = ''] = /^\/(\S+)\s*(.*)$/s.exec(text) ?? [];
  const command = SLASH_COMMANDS.find((candidate) => candidate.name === name);
  const { ready, pending } = useAttached.getState();
  if (pending > 0 || (!text && ready.length === 0)) return;
  if (!command && useProviders.getState().status?.ready === false) return showConnectDialog();
  setUnsent('');
  if (command) attempt(command.run(argument, sessionId));
  else if (!text || !answerQuestion(sessionId, text))
    sendToAgent(text || 'See what is attached.', takeAttached());
}

function recallLastMessage(): void {
  const message = useChat.getState().entries.findLast((entry) => entry.message.role === 'user')?.message;
  if (message?.role === 'user') setUnsent(message.text);
}

export function Composer({ sessionId }: { sessionId?: string }): ReactNode {
  const text = useUnsent((unsent) => unsent[sessionId ?? ''] ?? '');
  const isBusy = useChat((state) => state.activity.status !== 'idle');
  const isAsked = useVisibleRequests().some(({ subject }) => subject.kind === 'question');
  const canSend = useAttached(
    ({ ready, pending }) => pending === 0 && (ready.length > 0 || text.trim() !== ''),
  );
  const field = useRef<HTMLTextAreaElement>(null);
  /** Undefined while completions are not wanted. */
  const [caret, setCaret] = useState<number>();
  const [selected, setSelected] = useState(0);
  const trigger = caret === undefined ? undefined : findTrigger(text.slice(0, caret));
  const completions = useTask(trigger ?? null, (signal) => listCompletions(trigger ?? '', signal));

  function complete(replacement: string): void {
    const head = `${text.slice(0, (caret ?? 0) - (trigger?.length ?? 0))}${replacement} `;
    flushSync(() => setUnsent(head + text.slice(caret).replace(/^ /, '')));
    field.current?.setSelectionRange(head.length, head.length);
    setCaret(undefined);
  }

  const choices = (completions.data ?? []).map((found) => ({ ...found, run: () => complete(found.text) }));

  /** False for a key that the completions have no use for. */
  function steerCompletions(key: string): boolean {
    const choice = choices[selected];
    const next = moveInList(key, selected, choices.length);
    if (!choice) return false;
    if (next !== undefined) setSelected(next);
    else if (key === 'Escape') setCaret(undefined);
    // What is typed out in full is sent at once.
    else if (key === 'Tab' || (key === 'Enter' && !completions.loading && choice.text !== trigger))
      choice.run();
    else return false;
    return true;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key } = event;
    if (event.nativeEvent.isComposing || event.shiftKey) return;
    if (steerCompletions(key)) return event.preventDefault();
    if (key === 'Enter') submit(text, sessionId);
    else if (key === 'Escape' && isBusy) attempt(stopAgent());
    else if (key === 'ArrowUp' && text === '') recallLastMessage();
    else return;
    event.preventDefault();
  }

  return (
    <div className="composer">
      <UnsentAttachments />
      <textarea
        ref={field}
        aria-label="Message"
        aria-controls={choices.length > 0 ? 'completions' : undefined}
        aria-activedescendant={choices.length > 0 ? 'completions-selected' : undefined}
        data-focus="composer"
        autoFocus
        placeholder={
          isAsked ? 'Your answer…' : isBusy ? 'Steer the next step…' : 'Message, @ for files, / for commands'
        }
        value={text}
        onKeyDown={onKeyDown}
        onPaste={attachPasted}
        onBlur={() => setCaret(undefined)}
        onClick={() => setCaret(undefined)}
        onChange={({ target }) => {
          setUnsent(target.value);
          setCaret(target.selectionStart);
          setSelected(0);
        }}
      />
      {choices.length > 0 && (
        <ChoiceList
          tabIndex={0}
          id="completions"
          choices={choices}
          selected={selected}
          onChoose={(choice) => choice.run()}
        />
      )}
      <div className="composer-bar">
        <div className="row grow">
          {COMPOSER_CONTROLS.map(({ id, component: Control }) => (
            <Boundary key={id} quiet>
              <Control sessionId={sessionId} />
            </Boundary>
          ))}
        </div>
        <AttachButton />
        {isBusy && (
          <Button
            className="stop"
            icon={Square}
            aria-label="Stop"
            title="Stop (Esc)"
            onClick={() => attempt(stopAgent())}
          >
            <span>Stop</span>
          </Button>
        )}
        {(!isBusy || canSend) && (
          <Button
            className="send"
            variant="primary"
            icon={ArrowUp}
            aria-label="Send"
            title="Send"
            disabled={!canSend}
            onClick={() => submit(text, sessionId)}
          />
        )}
      </div>
    </div>
  );
}
