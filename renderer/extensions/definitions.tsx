import './extensions.css';
import { TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Definition } from '../../shared/protocol/extensions.ts';
import { abbreviate } from '../../shared/text.ts';
import { draftMessage } from '../chat/store.ts';
import { openFile } from '../editor/files.ts';
import { useCall } from '../host/use-call.ts';
import { Button, Chip, Loaded, SearchField } from '../ui/index.ts';

export const REFRESH = { refreshOn: ['extensions/changed', 'trust/changed'] } as const;

export function Warnings({ warnings }: { warnings: readonly string[] }): ReactNode {
  return warnings.map((warning) => (
    <p key={warning} className="notice warning">
      <TriangleAlert />
      <span>{warning}</span>
    </p>
  ));
}

interface ListProps {
  items: readonly Definition[];
  warnings: readonly string[];
  /** What "Use" puts in the composer. */
  draft(this: void, name: string): string;
  children: ReactNode;
}

function DefinitionList({ items, warnings, draft, children }: ListProps): ReactNode {
  const [query, setQuery] = useState('');
  const shown = items.filter(({ name, description }) =>
    `${name} ${description}`.toLowerCase().includes(query.trim().toLowerCase()),
  );
  return (
    <div className="settings-page scroll">
      <p className="muted">{children}</p>
      <Warnings warnings={warnings} />
      <SearchField label="Filter" className="extension-filter" value={query} onChange={setQuery} />
      {shown.length === 0 && <p className="muted">Nothing matches. Try another word.</p>}
      {shown.map(({ name, description, source, file, tools, isActive }) => (
        <div key={`${file} ${name}`} className="setting action" role="group" aria-label={name}>
          <div className="column">
            <div className="row">
              <strong>{name}</strong>
              <Chip>{source}</Chip>
              {tools && <Chip title={tools.join(', ')}>limited tools</Chip>}
              {!isActive && <Chip tone="warning">not trusted</Chip>}
            </div>
            <p className="muted">{abbreviate(description, 240)}</p>
          </div>
          <div className="row">
            <Button small onClick={() => openFile(file)}>
              Open
            </Button>
            <Button small disabled={!isActive} onClick={() => draftMessage(draft(name))}>
              Use
            </Button>
          </div>
        </div>
      ))}
    </div>
  );
}

export function SkillsPage(): ReactNode {
  return (
    <Loaded task={useCall('skills/list', {}, REFRESH)} label="Reading the skills…">
      {({ skills, warnings }) => (
        <DefinitionList items={skills} warnings={warnings} draft={(name) => `/${name} `}>
          The agent loads a skill when it fits, or when you type /name. Add your own as{' '}
          <code>.lathe/skills/NAME/SKILL.md</code>.
        </DefinitionList>
      )}
    </Loaded>
  );
}

export function SubagentsPage(): ReactNode {
  return (
    <Loaded task={useCall('subagents/list', {}, REFRESH)} label="Reading the subagents…">
      {({ subagents, warnings }) => (
        <DefinitionList items={subagents} warnings={warnings} draft={(name) => `Have the ${name} subagent `}>
          A subagent does one job in a context of its own, and reports back. Add your own as{' '}
          <code>.lathe/agents/NAME.md</code>.
        </DefinitionList>
      )}
    </Loaded>
  );
}
