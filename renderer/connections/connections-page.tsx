import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { STATE_LABELS, type Connection, type ConnectionState } from '../../shared/protocol/connections.ts';
import { plural } from '../../shared/text.ts';
import { bridge } from '../host/bridge.ts';
import { host } from '../host/client.ts';
import { useCall } from '../host/use-call.ts';
import { showTrustDialog } from '../safety/trust.tsx';
import { attempt, Button, Chip, confirm, Loaded, type Tone } from '../ui/index.ts';
import { showAddDialog } from './add-dialog.tsx';
import './connections.css';

const TONES: Partial<Record<ConnectionState, Tone>> = {
  running: 'success',
  starting: 'accent',
  failed: 'danger',
  'needs-sign-in': 'warning',
  untrusted: 'warning',
};

function SignInButton({ name }: { name: string }): ReactNode {
  const [waiting, setWaiting] = useState<AbortController>();
  async function signIn(): Promise<void> {
    const controller = new AbortController();
    const stop = host.on('connections/sign-in-at', (page) => {
      if (page.name === name) attempt(bridge.openExternal(page.url));
    });
    setWaiting(controller);
    try {
      await host.call('connections/sign-in', { name }, controller.signal);
    } catch (error) {
      if (!controller.signal.aborted) throw error;
    } finally {
      stop();
      setWaiting(undefined);
    }
  }
  return (
    <Button small onClick={() => (waiting ? waiting.abort() : attempt(signIn()))}>
      {waiting ? 'Cancel sign-in' : 'Sign in…'}
    </Button>
  );
}

async function remove(name: string): Promise<void> {
  const detail = 'It is taken out of your settings, with its variables and headers.';
  if (await confirm({ title: `Remove ${name}?`, detail, action: 'Remove', danger: true }))
    await host.call('connections/remove', { name });
}

function Actions({ connection: { name, state, source, isSignedIn } }: { connection: Connection }): ReactNode {
  return (
    <div className="row">
      {state === 'untrusted' && (
        <Button small onClick={() => attempt(host.call('trust/status', {}).then(showTrustDialog))}>
          Trust…
        </Button>
      )}
      {state === 'needs-sign-in' && <SignInButton name={name} />}
      {isSignedIn && (
        <Button small onClick={() => attempt(host.call('connections/sign-out', { name }))}>
          Sign out
        </Button>
      )}
      {['idle', 'running', 'failed'].includes(state) && (
        <Button small onClick={() => attempt(host.call('connections/restart', { name }))}>
          {state === 'idle' ? 'Start' : 'Restart'}
        </Button>
      )}
      {source === 'settings' && (
        <Button small variant="ghost" onClick={() => attempt(remove(name))}>
          Remove
        </Button>
      )}
    </div>
  );
}

function ConnectionRow({ connection }: { connection: Connection }): ReactNode {
  const { name, state, source, target, problem, tools } = connection;
  return (
    <div className="setting action connection" role="group" aria-label={name}>
      <div className="row">
        <strong>{name}</strong>
        <Chip tone={TONES[state]}>{STATE_LABELS[state]}</Chip>
        <span className="muted truncate">from {source}</span>
      </div>
      <Actions connection={connection} />
      {target && <p className="muted mono">{target}</p>}
      {problem && <p className={state === 'failed' ? 'tone-danger' : 'muted'}>{problem}</p>}
      {tools && (
        <details>
          <summary className="muted">{plural(tools.length, 'tool')}</summary>
          {tools.map((tool) => (
            <p key={tool.name} className="truncate" title={tool.description}>
              <span className="mono">{tool.name.replace(/^mcp__.+?__/, '')}</span>{' '}
              <span className="muted">{tool.description}</span>
            </p>
          ))}
        </details>
      )}
    </div>
  );
}

export default function ConnectionsPage(): ReactNode {
  const task = useCall(
    'connections/list',
    {},
    { refreshOn: ['connections/changed', 'settings/changed', 'trust/changed'] },
  );
  return (
    <Loaded task={task} label="Reading the servers…">
      {(connections) => (
        <div className="settings-page scroll">
          <div className="setting action">
            <p className="muted">
              Outside servers give the agent more tools. They come from your settings, plugins and this
              project’s .mcp.json, start when first needed, and run outside the sandbox.
            </p>
            <Button icon={Plus} onClick={showAddDialog}>
              Add server…
            </Button>
          </div>
          {connections.map((connection) => (
            <ConnectionRow key={connection.name} connection={connection} />
          ))}
        </div>
      )}
    </Loaded>
  );
}
