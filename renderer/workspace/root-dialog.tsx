import { type ReactNode, useState } from 'react';

import type { RootInfo } from '../../shared/protocol/workspace.ts';
import { host } from '../host/client.ts';
import { Field, FormDialog, showDialog } from '../ui/index.ts';
import { useWorkspace } from './store.ts';

const FIELDS = [
  ['alias', 'Alias', 'How you and the agent name it'],
  ['role', 'Role', 'library, frontend, pipelines…'],
  ['description', 'Description', 'What the agent should know of it'],
] as const;

function RootDialog({ root, onClose }: { root: RootInfo; onClose(this: void): void }): ReactNode {
  const [draft, setDraft] = useState(root);
  return (
    <FormDialog
      title={root.alias}
      action="Save"
      submit={() => host.call('workspace/add', draft)}
      onClose={onClose}
    >
      <span className="muted">{root.path}</span>
      {FIELDS.map(([name, label, placeholder]) => (
        <Field
          key={name}
          label={label}
          placeholder={placeholder}
          value={draft[name] ?? ''}
          onChange={(value) => setDraft({ ...draft, [name]: value })}
        />
      ))}
    </FormDialog>
  );
}

export function editRoot(path: string): void {
  const root = useWorkspace.getState().workspace?.roots.find((candidate) => candidate.path === path);
  if (root) showDialog((close) => <RootDialog root={root} onClose={close} />);
}
