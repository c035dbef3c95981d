import { useState, type ReactNode } from 'react';
import type { SettingsReport } from '../../shared/protocol/settings.ts';
import { useCall } from '../host/use-call.ts';
import { EmptyState, Loaded, SearchField, Segmented } from '../ui/index.ts';
import { SettingRow, type Scope } from './setting-row.tsx';

const SCOPES = [
  { value: 'user', label: 'All projects' },
  { value: 'project', label: 'This project' },
] as const;

function Groups({
  report,
  query,
  scope,
}: {
  report: SettingsReport;
  query: string;
  scope: Scope;
}): ReactNode {
  const matching = report.entries.filter(({ key, description }) =>
    `${key} ${description}`.toLowerCase().includes(query.toLowerCase()),
  );
  if (matching.length === 0) return <EmptyState title="No setting matches">Try another word.</EmptyState>;
  return (
    <div className="settings-page scroll">
      <p className="muted">
        Changes are saved to <code>{report.files[scope]}</code>
      </p>
      {report.warnings.map((warning) => (
        <p key={warning} className="tone-warning">
          {warning}
        </p>
      ))}
      {[...new Set(matching.map(({ group }) => group))].map((group) => (
        <section key={group}>
          <h2 className="section-title">{group}</h2>
          {matching
            .filter((entry) => entry.group === group)
            .map((entry) => (
              <SettingRow key={entry.key} entry={entry} scope={scope} />
            ))}
        </section>
      ))}
    </div>
  );
}

export default function GeneralPage(): ReactNode {
  const [query, setQuery] = useState('');
  const [scope, setScope] = useState<Scope>('user');
  const task = useCall('settings/list', {}, { refreshOn: ['settings/changed', 'providers/changed'] });
  return (
    <>
      <div className="toolbar">
        <SearchField label="Search settings" value={query} onChange={setQuery} />
        <Segmented label="Save changes for" options={SCOPES} value={scope} onChange={setScope} />
      </div>
      <Loaded task={task} label="Reading the settings…">
        {(report) => <Groups report={report} query={query} scope={scope} />}
      </Loaded>
    </>
  );
}
