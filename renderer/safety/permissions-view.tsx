import './safety.css';
import { Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { MODE_LABELS, VERDICT_LABELS } from '../../shared/modes.ts';
import type { Verdict } from '../../shared/protocol/safety.ts';
import { host } from '../host/client.ts';
import { useCall } from '../host/use-call.ts';
import { openView } from '../shell/tabs.ts';
import { attempt, Button, Chip, IconButton, Loaded, type Tone } from '../ui/index.ts';
import { Reason } from '../ui/reason.tsx';
import { toLabel } from '../workspace/paths.ts';

import { useSandbox } from './sandbox-status.tsx';
import { listWaiting, showTrustDialog, TrustItems, useTrust } from './trust.tsx';

const REFRESH = {
  refreshOn: ['permissions/changed', 'trust/changed', 'files/changed', 'audit/added'],
  delay: 100,
} as const;
const TONES: Record<Verdict, Tone> = {
  allow: 'success',
  ask: 'accent',
  insist: 'warning',
  plan: 'accent',
  deny: 'danger',
};

function Section({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="safety-section column" aria-label={title}>
      <div className="row">
        <h2 className="grow">{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}

function Rules(): ReactNode {
  const task = useCall('permissions/list', {}, REFRESH);
  return (
    <Loaded task={task}>
      {(rules) =>
        rules.length === 0 ? (
          <span className="muted">
            None. Choose "Always allow" when asked, or write .lathe/permissions.json.
          </span>
        ) : (
          rules.map(({ behavior, tool, pattern, source, file, line, inactive }, index) => (
            <div key={index} className="row">
              <Chip tone={inactive ? undefined : TONES[behavior]}>{behavior}</Chip>
              <span className="muted">{tool}</span>
              <span className="mono grow">{pattern}</span>
              {inactive && <span className="tone-warning">{inactive}</span>}
              <span className="muted truncate" title={file}>
                {source === 'saved' ? 'Always allow' : `${toLabel(file)}:${line}`}
              </span>
              {source === 'saved' && (
                <IconButton
                  icon={Trash2}
                  label={`Forget ${pattern}`}
                  onClick={() => attempt(host.call('permissions/forget', { tool, pattern }))}
                />
              )}
            </div>
          ))
        )
      }
    </Loaded>
  );
}

function Trial(): ReactNode {
  const [command, setCommand] = useState('');
  const call = command.trim() ? { name: 'execute_command', input: { command } } : null;
  const { data, error } = useCall('permissions/explain', call, REFRESH);
  return (
    <>
      <input
        className="field mono"
        aria-label="Command to explain"
        placeholder="Type a command to see what would be decided. It is not run."
        value={command}
        onChange={({ target }) => setCommand(target.value)}
      />
      {error && <span className="tone-danger">{error}</span>}
      {data && (
        <strong role="status">
          In {MODE_LABELS[data.mode].name} mode:{' '}
          <span className={`tone-${TONES[data.verdict]}`}>{VERDICT_LABELS[data.verdict]}</span>
        </strong>
      )}
      {data?.findings.map(({ verdict, reason }) => (
        <div key={reason} className="row">
          <Chip tone={TONES[verdict]}>{VERDICT_LABELS[verdict]}</Chip>
          <span className="muted grow">
            <Reason text={reason} />
          </span>
        </div>
      ))}
    </>
  );
}

function Hooks(): ReactNode {
  return (
    <Loaded task={useCall('hooks/list', {}, REFRESH)}>
      {(hooks) =>
        hooks.length === 0 ? (
          <span className="muted">None. They go in .lathe/hooks.json.</span>
        ) : (
          hooks.map(({ event, matcher, command, file, isActive }, index) => (
            <div key={index} className="row">
              <Chip>{event}</Chip>
              {matcher && <span className="muted">{matcher}</span>}
              <span className="mono grow">{command}</span>
              {!isActive && <span className="tone-warning">not trusted</span>}
              <span className="muted truncate">{toLabel(file)}</span>
            </div>
          ))
        )
      }
    </Loaded>
  );
}

function Trust(): ReactNode {
  const task = useTrust();
  const report = task.data;
  const action = report && (
    <>
      {report.items.some((item) => item.state === 'trusted') && (
        <Button small onClick={() => attempt(host.call('trust/revoke', {}))}>
          Stop trusting
        </Button>
      )}
      {listWaiting(report).length > 0 && (
        <Button small onClick={() => showTrustDialog(report)}>
          Trust…
        </Button>
      )}
    </>
  );
  return (
    <Section title="Project trust" action={action}>
      <Loaded task={task}>
        {({ items }) =>
          items.length === 0 ? (
            <span className="muted">This project has no settings that need trust.</span>
          ) : (
            <TrustItems items={items} />
          )
        }
      </Loaded>
    </Section>
  );
}

export default function PermissionsView(): ReactNode {
  const audit = (
    <Button small onClick={() => openView('audit')}>
      Audit log
    </Button>
  );
  return (
    <div className="grow scroll">
      <Section title="Sandbox" action={audit}>
        <Loaded task={useSandbox()}>
          {({ kind, detail }) => (
            <div className="row">
              <Chip tone={kind ? 'success' : 'warning'}>{kind ?? 'none'}</Chip>
              <span className="muted grow">{detail}</span>
            </div>
          )}
        </Loaded>
      </Section>
      <Section title="Rules">
        <Rules />
        <Trial />
      </Section>
      <Section title="Hooks">
        <Hooks />
      </Section>
      <Trust />
    </div>
  );
}
