import { type ReactNode, useState } from 'react';
import { LatheError } from '../../shared/errors.ts';
import { nameDetail, splitTags } from '../../shared/memory-text.ts';
import type { MemoryDraft } from '../../shared/protocol/memory.ts';
import { host } from '../host/client.ts';
import { attempt, Button, Field, FormDialog, Segmented, toast } from '../ui/index.ts';

const SCOPES = [
  { value: 'project', label: 'This project' },
  { value: 'user', label: 'Every project' },
] as const;

/** A memory that was named by its title is renamed with it. `original.id` is empty for a new one. */
async function save(original: MemoryDraft, edited: MemoryDraft): Promise<void> {
  const draft = { ...edited, id: original.id === original.title ? edited.title : original.id };
  const isMoved = draft.id !== original.id || draft.scope !== original.scope;
  const others = isMoved ? await host.call('memory/search', { query: draft.id }) : [];
  if (others.some(({ id, scope, kind }) => id === draft.id && scope === draft.scope && kind === draft.kind)) {
    throw new LatheError(`There is already a memory named "${draft.id}". Choose another title.`);
  }
  await host.call('memory/save', draft);
  if (isMoved && original.id) await host.call('memory/delete', original);
}

async function remove(memory: MemoryDraft): Promise<void> {
  await host.call('memory/delete', memory);
  toast(`Deleted "${memory.title}".`, {
    action: { label: 'Undo', run: () => host.call('memory/save', memory) },
  });
}

export function MemoryDialog({
  memory,
  onClose,
}: {
  memory: MemoryDraft;
  onClose(this: void): void;
}): ReactNode {
  const [draft, setDraft] = useState(memory);
  const [tags, setTags] = useState(memory.tags.join(', '));

  const change = (fields: Partial<MemoryDraft>): void => setDraft({ ...draft, ...fields });
  const title = draft.title.trim();

  const footer = (
    <>
      <Segmented
        label="Where it applies"
        options={SCOPES}
        value={draft.scope}
        onChange={(scope) => change({ scope })}
      />
      <span className="grow" />
      {memory.id && (
        <Button variant="danger" onClick={() => attempt(remove(memory).then(onClose))}>
          Delete
        </Button>
      )}
    </>
  );
  return (
    <FormDialog
      wide
      title={memory.id ? `Edit the ${memory.kind}` : 'New memory'}
      action="Save"
      isValid={title !== '' && draft.content.trim() !== ''}
      submit={() => save(memory, { ...draft, title, tags: splitTags(tags) })}
      onClose={onClose}
      footer={footer}
    >
      <div className="memory-form">
        <Field label="Title" value={draft.title} onChange={(text) => change({ title: text })} />
        <Field label="Category" value={draft.category} onChange={(category) => change({ category })} />
        <Field label="Tags" value={tags} onChange={setTags} />
      </div>
      <Field
        label={memory.kind === 'experience' ? 'Resolution' : 'Content'}
        rows={7}
        value={draft.content}
        onChange={(content) => change({ content })}
      />
      {Object.entries(draft.details).map(([name, text]) => (
        <Field
          key={name}
          label={nameDetail(name)}
          rows={2}
          value={text}
          onChange={(value) => change({ details: { ...draft.details, [name]: value } })}
        />
      ))}
    </FormDialog>
  );
}
