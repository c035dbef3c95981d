import './connect.css';
import { Check } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ModelInfo, ProviderInfo, ProviderStatus } from '../../shared/protocol/providers.ts';
import { plural } from '../../shared/text.ts';
import { host } from '../host/client.ts';
import { useTask } from '../host/use-call.ts';
import { attempt, Button, Dialog, showDialog, Spinner } from '../ui/index.ts';
import { useProviders } from './store.ts';

interface FormProps {
  status: ProviderStatus;
  onDone?(this: void): void;
}

function explainKey({ keySource, keyVariable }: ProviderInfo, hasKeychain: boolean): string {
  if (keySource === 'environment') return `Lathe uses the key in ${keyVariable}.`;
  if (hasKeychain) return 'The key is kept in your system’s keychain, and never in a file.';
  return `No keychain was found, so the key is kept only until Lathe quits. Set ${keyVariable} to keep it.`;
}

function askForKey({ keySource, keyIsOptional }: ProviderInfo): string {
  if (keySource) return 'Leave empty to keep the current key';
  return keyIsOptional ? 'Leave empty if the server needs none' : 'Paste your key';
}

function NoModels({ provider }: { provider: ProviderInfo }): ReactNode {
  return (
    <p className="tone-warning" role="alert">
      Connected, but it has no model that can call tools.
      {provider.name === 'ollama' && ' Get one with “ollama pull”, then check again.'}
    </p>
  );
}

/** The model that is wanted, if the provider has it. */
function settleModel(wanted: string, models: readonly ModelInfo[] = []): string {
  return (models.find(({ id }) => id === wanted) ?? models[0])?.id ?? wanted;
}

function ProviderForm({ status, provider, onDone }: FormProps & { provider: ProviderInfo }): ReactNode {
  const [key, setKey] = useState('');
  const [isChecked, setChecked] = useState(false);
  const [chosen, setChosen] = useState(
    provider.name === status.provider ? status.model : provider.defaultModel,
  );
  const [address, setAddress] = useState(provider.baseUrl);
  const baseUrl = address.trim() === provider.baseUrl ? undefined : address.trim();
  const credentials = { provider: provider.name, key: key.trim() || undefined, baseUrl };
  const check = useTask(isChecked ? 'check' : null, (signal) =>
    host.call('providers/models', credentials, signal),
  );
  const listed = check.loading ? undefined : check.data?.filter(({ tools }) => tools !== false);
  const models = listed?.length ? listed : undefined;
  const model = settleModel(chosen, models);

  function submit(): void {
    if (models) return attempt(host.call('providers/use', { ...credentials, model }).then(onDone));
    setChecked(true);
    check.reload();
  }

  return (
    <form
      className="connect column"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      {provider.keyIsOptional && (
        <label className="labelled">
          Address
          <input
            className="field"
            type="url"
            required
            spellCheck={false}
            value={address}
            onChange={(event) => {
              setAddress(event.target.value);
              setChecked(false);
            }}
          />
        </label>
      )}
      {provider.name !== 'ollama' && (
        <>
          <label className="labelled">
            API key
            <input
              className="field"
              type="password"
              autoComplete="off"
              placeholder={askForKey(provider)}
              value={key}
              onChange={(event) => {
                setKey(event.target.value);
                setChecked(false);
              }}
            />
          </label>
          <p className="muted">{explainKey(provider, status.keychainAvailable)}</p>
        </>
      )}
      {check.error && (
        <p className="tone-danger" role="alert">
          {check.error}
        </p>
      )}
      {listed?.length === 0 && <NoModels provider={provider} />}
      {models && (
        <>
          <p className="row tone-success">
            <Check /> Connected: {plural(models.length, 'model')}
          </p>
          <label className="labelled">
            Model
            <select className="field" value={model} onChange={(event) => setChosen(event.target.value)}>
              {models.map(({ id, title }) => (
                <option key={id} value={id}>
                  {title}
                </option>
              ))}
            </select>
          </label>
        </>
      )}
      <Button type="submit" variant="primary" disabled={check.loading}>
        {check.loading && <Spinner />}
        {models ? 'Use this model' : 'Check connection'}
      </Button>
    </form>
  );
}

/** Provider, key, a connection check, then the model. */
export function ConnectForm({
  status,
  onDone,
  initial = status.provider,
}: FormProps & { initial?: string }): ReactNode {
  const [name, setName] = useState(initial);
  const provider = status.providers.find((candidate) => candidate.name === name);
  return (
    <div className="connect column">
      <label className="labelled">
        Provider
        <select className="field" value={name} onChange={(event) => setName(event.target.value)}>
          {status.providers.map((option) => (
            <option key={option.name} value={option.name}>
              {option.title}
            </option>
          ))}
        </select>
      </label>
      {provider && <ProviderForm key={name} status={status} provider={provider} onDone={onDone} />}
    </div>
  );
}

export function showProviderDialog(status: ProviderStatus, name: string): void {
  showDialog((close) => (
    <Dialog title="Connect a model" onClose={close}>
      <ConnectForm status={status} initial={name} onDone={close} />
    </Dialog>
  ));
}

export function showConnectDialog(): void {
  const { status } = useProviders.getState();
  if (status) showProviderDialog(status, status.provider);
}
