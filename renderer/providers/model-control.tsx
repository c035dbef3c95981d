import { ArrowRightLeft, ChevronDown, Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeError } from '../../shared/errors.ts';
import type { ModelInfo, ProviderStatus } from '../../shared/protocol/providers.ts';
import { formatTokens } from '../../shared/usage.ts';
import { host } from '../host/client.ts';
import { showPicker, type Choice } from '../palette/picker.tsx';
import { Chip } from '../ui/index.ts';
import { showConnectDialog } from './connect.tsx';
import { useProviders } from './store.ts';

function describeModel({ id, title, contextTokens, price }: ModelInfo): string {
  const facts = [
    id !== title && id,
    contextTokens && `${formatTokens(contextTokens)} context`,
    price && price.output > 0 && `$${price.input} in, $${price.output} out`,
  ];
  return facts.filter(Boolean).join(' · ');
}

function showProviderModels(status: ProviderStatus, provider: string): void {
  const switchTo = (model: string): Promise<unknown> => host.call('providers/use', { provider, model });
  const connect: Choice = {
    id: 'connect',
    label: 'Connect another provider…',
    icon: Plug,
    run: showConnectDialog,
  };
  const others = status.providers
    .filter(({ name, ready }) => ready && name !== provider)
    .map(({ name, title }): Choice => ({
      id: `provider ${name}`,
      label: `${title}…`,
      icon: ArrowRightLeft,
      run: () => showProviderModels(status, name),
    }));
  const toChoice = (model: ModelInfo): Choice => ({
    id: model.id,
    label: model.title,
    detail: describeModel(model),
    hint: provider === status.provider && model.id === status.model ? 'in use' : undefined,
    run: () => switchTo(model.id),
  });
  const listed = host.call('providers/models', { provider }).then(
    (models) => ({
      choices: models.filter(({ tools }) => tools !== false).map(toChoice),
      problem: undefined,
    }),
    (error: unknown) => ({ choices: [], problem: describeError(error) }),
  );
  showPicker({
    placeholder: 'Choose a model',
    async search(typed) {
      const [{ choices, problem }, query] = [await listed, typed.trim()];
      const matching = [...choices, ...others, { ...connect, detail: problem }].filter(({ id, label }) =>
        `${id} ${label}`.toLowerCase().includes(query.toLowerCase()),
      );
      return matching.length > 0
        ? matching
        : [{ id: 'typed', label: `Use “${query}”`, run: () => switchTo(query) }];
    },
  });
}

/** With a name, switches to that model of the current provider. */
export async function chooseModel(model = ''): Promise<void> {
  const { status } = useProviders.getState();
  if (!status?.ready) showConnectDialog();
  else if (model) await host.call('providers/use', { provider: status.provider, model });
  else showProviderModels(status, status.provider);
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
    <Chip
      title={`${status.model}. Click to choose another`}
      onClick={() => showProviderModels(status, status.provider)}
    >
      <span className="truncate">{status.model}</span>
      <ChevronDown />
    </Chip>
  );
}
