import './memory.css';
import { Brain, Download, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';

import { describeMemoryBody, publishMemory } from '../../shared/memory-text.ts';
import type { Memory, MemoryDraft } from '../../shared/protocol/memory.ts';
import { abbreviate, plural } from '../../shared/text.ts';
import { useCall } from '../host/use-call.ts';
import { download } from '../ui/download.ts';
import { Button, Chip, EmptyState, Loaded, RowList, SearchField, showDialog } from '../ui/index.ts';
import { describeAge } from '../ui/time.ts';
import { MemoryDialog } from './memory-dialog.tsx';

const BLANK: MemoryDraft = {
  scope: 'project',
  kind: 'memory',
  id: '',
  title: '',
  category: 'general',
  content: '',
  details: {},
  tags: [],
};

const edit = (memory: MemoryDraft): void =>
  showDialog((close) => <MemoryDialog memory={memory} onClose={close} />);

function MemoryRow({ memory }: { memory: Memory }): ReactNode {
  const { title, category, kind, scope, tags, reads, updatedAt } = memory;
  return (
    <button type="button" className="memory-row" onClick={() => edit(memory)}>
      <span className="row">
        <strong className="truncate">{title}</strong>
        <Chip>{category || kind}</Chip>
        {scope === 'user' && <Chip tone="accent">every project</Chip>}
        <span className="grow truncate muted">{tags.map((tag) => `#${tag}`).join(' ')}</span>
        <span className="muted memory-age">
          {reads > 0 && `${plural(reads, 'read')} · `}
          {describeAge(updatedAt)}
        </span>
      </span>
      <span className="muted memory-excerpt">{abbreviate(describeMemoryBody(memory), 400)}</span>
    </button>
  );
}

export default function MemoryView(): ReactNode {
  const [query, setQuery] = useState('');
  const task = useCall(
    'memory/search',
    { query },
    { refreshOn: ['memory/changed', 'sessions/turn-ended'], delay: 80 },
  );
  return (
    <>
      <div className="toolbar">
        <SearchField label="Search memories" value={query} onChange={setQuery} />
        <Button
          icon={Download}
          disabled={!task.data?.length}
          title="Save those listed as JSON"
          onClick={() => download('memories.json', JSON.stringify(task.data?.map(publishMemory), null, 2))}
        >
          Export
        </Button>
        <Button icon={Plus} onClick={() => edit(BLANK)}>
          New memory
        </Button>
      </div>
      <Loaded task={task}>
        {(memories) =>
          memories.length > 0 ? (
            <RowList data={memories}>
              {(memory) => <MemoryRow key={`${memory.scope} ${memory.kind} ${memory.id}`} memory={memory} />}
            </RowList>
          ) : (
            <EmptyState icon={Brain} title={query ? 'No memory matches' : 'Nothing is remembered yet'}>
              {query
                ? 'Try other words.'
                : 'Ask the agent to remember something, or add it here. What bears on a request is recalled at the start of a session.'}
            </EmptyState>
          )
        }
      </Loaded>
    </>
  );
}
