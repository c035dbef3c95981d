import { useState, type ReactNode } from 'react';

import { describeServer, isAddress } from '../../shared/server-entry.ts';
import { host } from '../host/client.ts';
import { attempt, Field, FormDialog, showDialog } from '../ui/index.ts';

/** Quotes keep spaces. A backslash is left alone, as paths on Windows are full of them. */
function splitWords(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

function AddDialog({ close }: { close: () => void }): ReactNode {
  const [name, setName] = useState('');
  const [target, setTarget] = useState('');
  const [pairs, setPairs] = useState('');
  const isRemote = isAddress(target.trim());

  async function add(): Promise<void> {
    const server = describeServer(
      splitWords(target),
      pairs.split('\n').filter((line) => line.trim()),
    );
    await host.call('connections/add', { name, server });
    attempt(host.call('connections/restart', { name }));
  }

  return (
    <FormDialog
      title="Add an MCP server"
      action="Add and start"
      isValid={name.trim() !== '' && target.trim() !== ''}
      submit={add}
      onClose={close}
    >
      <Field label="Name" value={name} onChange={setName} />
      <Field
        mono
        label="Command or address"
        placeholder="npx -y some-server, or https://…"
        value={target}
        onChange={setTarget}
      />
      <Field
        mono
        label={`${isRemote ? 'Headers' : 'Variables'}, one a line`}
        rows={3}
        placeholder={isRemote ? 'Authorization: Bearer ${MY_TOKEN}' : 'API_TOKEN=${MY_TOKEN}'}
        value={pairs}
        onChange={setPairs}
      />
    </FormDialog>
  );
}

export function showAddDialog(): void {
  showDialog((close) => <AddDialog close={close} />);
}
