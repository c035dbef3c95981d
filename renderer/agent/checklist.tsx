import './agent.css';
import { Check, Circle, ListChecks, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { countDone } from '../../shared/checklist.ts';
import type { ChecklistItem, TranscriptEntry } from '../../shared/transcript.ts';
import { useChat } from '../chat/store.ts';
import { Chip, Dialog, showDialog } from '../ui/index.ts';

const LOOKS = {
  completed: { icon: Check, colour: 'tone-success', label: 'Done' },
  in_progress: { icon: Play, colour: 'tone-accent', label: 'Under way' },
  pending: { icon: Circle, colour: 'muted', label: 'To do' },
};

const checklistOf = ({ message }: TranscriptEntry): ChecklistItem[] | undefined =>
  message.role === 'tool' ? message.checklist : undefined;

/** Each request keeps one checklist: where its first stood, saying what its last says. */
export function foldChecklists(entries: readonly TranscriptEntry[]): TranscriptEntry[] {
  const folded: TranscriptEntry[] = [];
  let place: number | undefined;
  for (const entry of entries) {
    if (entry.message.role === 'user') place = undefined;
    if (checklistOf(entry)) folded[(place ??= folded.length)] = entry;
    else folded.push(entry);
  }
  return folded;
}

export function Checklist({ items }: { items: readonly ChecklistItem[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <section className="checklist" aria-label="Checklist">
      <span className="muted">Plan · {countDone(items)}</span>
      <ol>
        {items.map(({ content, status }, index) => {
          const { icon: Icon, colour, label } = LOOKS[status];
          return (
            <li key={index} className={status === 'pending' ? 'muted' : undefined}>
              <Icon className={colour} aria-label={label} />
              {content}
            </li>
          );
        })}
      </ol>
    </section>
  );
}

function useChecklist(): ChecklistItem[] | undefined {
  return useChat(({ entries }) => {
    const latest = entries.findLast(checklistOf);
    return latest && checklistOf(latest);
  });
}

function LatestChecklist(): ReactNode {
  return <Checklist items={useChecklist() ?? []} />;
}

/** Keeps an unfinished plan in reach once it has scrolled away. */
export function ChecklistChip(): ReactNode {
  const items = useChecklist();
  const current = items?.find(({ status }) => status !== 'completed');
  if (!items || !current) return null;
  const show = (): unknown =>
    showDialog((close) => (
      <Dialog title="Plan" onClose={close}>
        <LatestChecklist />
      </Dialog>
    ));
  return (
    <Chip icon={ListChecks} title={`Plan: ${current.content}`} onClick={show}>
      {countDone(items)}
    </Chip>
  );
}
