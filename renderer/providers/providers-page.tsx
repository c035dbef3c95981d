import type { ReactNode } from 'react';
import type { ProviderInfo, ProviderStatus } from '../../shared/protocol/providers.ts';
import { describeAccess } from '../../shared/provider-access.ts';
import { host } from '../host/client.ts';
import { useCall } from '../host/use-call.ts';
import { attempt, Button, Chip, Loaded } from '../ui/index.ts';
import { showProviderDialog } from './connect.tsx';

function ProviderRow({ provider, status }: { provider: ProviderInfo; status: ProviderStatus }): ReactNode {
  const { name, title, ready, baseUrl } = provider;
  const isActive = name === status.provider && status.ready;
  return (
    <div className="setting action" role="group" aria-label={title}>
      <div className="column">
        <div className="row">
          <strong>{title}</strong>
          {isActive && <Chip tone="accent">In use: {status.model}</Chip>}
        </div>
        <p className="muted">
          <span className={ready ? 'tone-success' : ''}>{describeAccess(provider)}</span> · {baseUrl}
        </p>
      </div>
      <div className="row">
        {ready && !isActive && (
          <Button small onClick={() => attempt(host.call('providers/use', { provider: name }))}>
            Use
          </Button>
        )}
        <Button small onClick={() => showProviderDialog(status, name)}>
          {ready ? 'Change…' : 'Connect…'}
        </Button>
      </div>
    </div>
  );
}

export default function ProvidersPage(): ReactNode {
  const task = useCall('providers/status', {}, { refreshOn: ['providers/changed', 'settings/changed'] });
  return (
    <Loaded task={task} label="Looking for providers…">
      {(status) => (
        <div className="settings-page scroll">
          <p className="muted">Switch at any time: a session carries its history over.</p>
          {status.providers.map((provider) => (
            <ProviderRow key={provider.name} provider={provider} status={status} />
          ))}
        </div>
      )}
    </Loaded>
  );
}
