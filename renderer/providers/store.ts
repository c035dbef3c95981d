import { create } from 'zustand';
import type { ProviderStatus } from '../../shared/protocol/providers.ts';
import { host } from '../host/client.ts';
import { attempt } from '../ui/index.ts';

export const useProviders = create<{ status?: ProviderStatus }>(() => ({}));

export function startProviders(): void {
  const setStatus = (status: ProviderStatus): void => useProviders.setState({ status });
  const refresh = (): void => attempt(host.call('providers/status', {}).then(setStatus));
  host.on('providers/changed', setStatus);
  // A project's own settings may name another model.
  host.on('workspace/changed', refresh);
  host.on('settings/changed', refresh);
  refresh();
}
