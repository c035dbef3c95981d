import './serving.css';
import { Server } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import type { ServingStatus } from '../../shared/protocol/serving.ts';
import { host } from '../host/client.ts';
import { useCall } from '../host/use-call.ts';
import { attempt, Button, EmptyState, Loaded } from '../ui/index.ts';

const REFRESH_MILLISECONDS = 2000;

/** The choice is kept as a setting, so the servers come back with the app. */
async function setServing(isOn: boolean): Promise<void> {
  await host.call(isOn ? 'serving/start' : 'serving/stop', {});
  await host.call('settings/set', { key: 'mcpServe', value: isOn });
}

function Running({ status }: { status: ServingStatus }): ReactNode {
  return (
    <>
      <div className="toolbar">
        <span className="grow truncate">
          <strong>Serving</strong>{' '}
          <span className="muted">
            {status.project}
            {status.readOnly && ', read-only'}
          </span>
        </span>
        <Button small onClick={() => attempt(setServing(false))}>
          Stop the servers
        </Button>
      </div>
      <div className="serving grow scroll">
        <table>
          <thead className="section-title">
            <tr>
              {['Server', 'Address', 'Clients', 'Calls', 'Errors', 'Cache hits'].map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {status.servers.map(({ name, url, clients, calls, errors, cacheHits }) => (
              <tr key={name}>
                <td>{name}</td>
                <td className="mono muted">{url}</td>
                <td>{clients}</td>
                <td>{calls}</td>
                <td className={errors > 0 ? 'tone-warning' : ''}>{errors}</td>
                <td>{cacheHits}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <p className="muted">
          Register them with <code>lathe mcp install vscode --http</code>, or with <code>claude</code> or{' '}
          <code>cursor</code>.
          {status.needsToken && (
            <>
              {' '}
              Clients need the token that <code>lathe mcp token</code> prints.
            </>
          )}
        </p>
      </div>
    </>
  );
}

export default function ServingView(): ReactNode {
  const task = useCall('serving/status', {}, { refreshOn: ['settings/changed'] });
  const refresh = useEffectEvent(() => task.loading || task.reload());
  const isRunning = Boolean(task.data);
  useEffect(() => {
    const timer = isRunning ? setInterval(() => refresh(), REFRESH_MILLISECONDS) : undefined;
    return () => clearInterval(timer);
  }, [isRunning]);

  const start = (
    <Button variant="primary" onClick={() => attempt(setServing(true))}>
      Start the servers
    </Button>
  );
  return (
    <Loaded task={task}>
      {(status) =>
        status ? (
          <Running status={status} />
        ) : (
          <EmptyState icon={Server} title="Lend Lathe's tools to other agents" action={start}>
            Seven MCP servers offer them for the open project, on this machine only. Your deny rules, the
            sandbox and undo still apply.
          </EmptyState>
        )
      }
    </Loaded>
  );
}
