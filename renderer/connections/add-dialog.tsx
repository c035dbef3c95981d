import { useState, type ReactNode } from 'react';
import { describeError } from '../../shared/errors.ts';
import { describeServer, isAddress } from '../../shared/server-entry.ts';
import { host } from '../host/client.ts';
import { attempt, Button, Dialog, showDialog } from '../ui/index.ts';

/** Quotes keep spaces. A backslash is left alone, as paths on Windows are full of them. */
function splitWords(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

function AddDialog({ close }: { close: () => void }): ReactNode {
  const [name, setName] = useState('');
  const [target, setTarget] = useState('');
  const [pairs, setPairs] = useState('');
  const [error, setError] = useState<string>();
  const isRemote = isAddress(target.trim());

  async function add(): Promise<void> {
    try {
      const server = describeServer(
        splitWords(target),
        pairs.split('\n').filter((line) => line.trim()),
      );
      await host.call('connections/add', { name, server });
      close();
      attempt(host.call('connections/restart', { name }));
    } catch (cause) {
      setError(describeError(cause));
    }
  }

  return (
    <Dialog
      title="Add an MCP server"
      onClose={close}
      footer={
        <>
          <Button onClick={close}>Cancel</Button>
          <Button variant="primary" disabled={!name.trim() || !target.trim()} onClick={() => attempt(add())}>
            Add and start
          </Button>
        </>
      }
    >
      <label className="column server-field">
        Name
        <input
          className="field"
          data-autofocus
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </label>
      <label className="column server-field">
        Command or address
        <input
          className="field mono"
          placeholder="npx -y some-server, or https://…"
          value={target}
          onChange={(event) => setTarget(event.target.value)}
        />
      </label>
      <label className="column server-field">
        {isRemote ? 'Headers' : 'Variables'}, one a line
        <textarea
          className="field mono"
          rows={3}
          placeholder={isRemote ? 'Authorization: Bearer ${MY_TOKEN}' : 'API_TOKEN=${MY_TOKEN}'}
          value={pairs}
          onChange={(event) => setPairs(event.target.value)}
        />
      </label>
      {error && (
        <p className="tone-danger" role="alert">
          {error}
        </p>
      )}
    </Dialog>
  );
}

export function showAddDialog(): void {
  showDialog((close) => <AddDialog close={close} />);
}
