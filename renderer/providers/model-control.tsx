import { ChevronDown, Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeError } from '../../shared/errors.ts';
import type { ProviderStatus } from '../../shared/protocol/providers.ts';
import { host } from '../host/client.ts';
import { showPicker, type Choice } from '../palette/picker.tsx';
import { Chip } from '../ui/index.ts';
import { showConnectDialog } from './connect.tsx';
import { useProviders } from './store.ts';

function showModels({ provider, model: current }: ProviderStatus): void {
  const connect: Choice = {
    id: 'connect',
    label: 'Connect another provider…',
    icon: Plug,
    run: showConnectDialog,
  };
  const listed = host.call('providers/models', { provider });
  showPicker({
    placeholder: 'Choose a model',
    search: (query) =>
      listed.then(
        (models) => [
          ...models
            .filter(({ id, title }) => `${id} ${title}`.toLowerCase().includes(query.toLowerCase()))
            .map(({ id, title }) => ({
              id,
              label: title,
              detail: id === title ? undefined : id,
              hint: id === current ? 'in use' : undefined,
              run: () => host.call('providers/use', { provider, model: id }),
            })),
          connect,
        ],
        (error: unknown) => [{ ...connect, detail: describeError(error) }],
      ),
  });
}

export function ModelControl(): ReactNode {
  const status = useProviders((state) => state.status);
  if (!status) return null;
  if (!status.ready)
    return (
      <Chip icon={Plug} tone="warning" onClick={showConnectDialog}>
        No model
      </Chip>
    );
  return (
    <Chip title="Choose a model" onClick={() => showModels(status)}>
      <span className="truncate">{status.model}</span>
      <ChevronDown />
    </Chip>
  );
}
