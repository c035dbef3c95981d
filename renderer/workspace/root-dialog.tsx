import { type ReactNode, useState } from 'react';
import { describeError } from '../../shared/errors.ts';
import type { RootInfo } from '../../shared/protocol/workspace.ts';
import { host } from '../host/client.ts';
import { Button, Dialog, showDialog } from '../ui/index.ts';
import { useWorkspace } from './store.ts';

const FIELDS = [
  ['alias', 'Alias', 'How you and the agent name it'],
  ['role', 'Role', 'library, frontend, pipelines…'],
  ['description', 'Description', 'What the agent should know of it'],
] as const;

function RootDialog({ root, onClose }: { root: RootInfo; onClose(this: void): void }): ReactNode {
  const [draft, setDraft] = useState(root);
  const [failure, setFailure] = useState<string>();
  const save = (): void =>
    void host
      .call('workspace/add', draft)
      .then(onClose, (error: unknown) => setFailure(describeError(error)));
  const footer = (
    <>
      <span className="grow tone-danger" role="alert">
        {failure}
      </span>
      <Button variant="primary" onClick={save}>
        Save
      </Button>
    </>
  );
  return (
    <Dialog title={root.alias} onClose={onClose} footer={footer}>
      <div className="column" style={{ gap: 10 }}>
        <span className="muted">{root.path}</span>
        {FIELDS.map(([name, label, placeholder]) => (
          <label key={name} className="labelled">
            {label}
            <input
              className="field"
              placeholder={placeholder}
              value={draft[name] ?? ''}
              onChange={(event) => setDraft({ ...draft, [name]: event.target.value })}
              onKeyDown={(event) => event.key === 'Enter' && !event.nativeEvent.isComposing && save()}
            />
          </label>
        ))}
      </div>
    </Dialog>
  );
}

export function editRoot(path: string): void {
  const root = useWorkspace.getState().workspace?.roots.find((candidate) => candidate.path === path);
  if (root) showDialog((close) => <RootDialog root={root} onClose={close} />);
}
