import { RotateCcw } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { describeError } from '../../shared/errors.ts';
import type { Params } from '../../shared/protocol/index.ts';
import type { SettingEntry } from '../../shared/protocol/settings.ts';
import { splitLines } from '../../shared/text.ts';
import { host } from '../host/client.ts';
import { Chip, IconButton } from '../ui/index.ts';

export type Scope = 'user' | 'project';
type Value = Params<'settings/set'>['value'];

const LAYER_NAMES = {
  user: 'All projects',
  project: 'This project',
  variable: 'Environment',
  flag: 'This run',
};

function toText({ kind, value }: SettingEntry): string {
  if (Array.isArray(value) && kind === 'list') return value.join('\n');
  const text = typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '');
  return text === '{}' ? '' : text;
}

/** Text that is no number is passed on as it is, for the host to say what is wrong with it. */
function toValue({ kind }: SettingEntry, text: string): Value {
  if (text.trim() === '') return undefined;
  if (kind === 'list')
    return text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
  if (kind === 'number') return Number.isFinite(Number(text)) ? Number(text) : text;
  return kind === 'json' ? (JSON.parse(text) as Value) : text.trim();
}

interface ControlProps {
  id: string;
  entry: SettingEntry;
  save(this: void, read: () => Value): void;
}

/** Saved on leaving the field, or with Enter in one of a single line. */
function TextControl({ id, entry, save }: ControlProps): ReactNode {
  const saved = toText(entry);
  const [text, setText] = useState(saved);
  const commit = (): void => (text === saved ? undefined : save(() => toValue(entry, text)));
  const shared = { id, value: text, placeholder: 'Not set', spellCheck: false, onBlur: commit };
  if (entry.kind === 'text' || entry.kind === 'number')
    return (
      <input
        {...shared}
        className="field"
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => event.key === 'Enter' && commit()}
      />
    );
  const rows = Math.min(12, splitLines(text).length + 1);
  return (
    <textarea
      {...shared}
      rows={rows}
      className={`field ${entry.kind === 'paragraph' ? '' : 'mono'}`}
      onChange={(event) => setText(event.target.value)}
    />
  );
}

function Control({ id, entry, save }: ControlProps): ReactNode {
  if (entry.kind === 'switch')
    return (
      <input
        id={id}
        type="checkbox"
        checked={entry.value === true}
        onChange={({ target: { checked } }) => save(() => checked)}
      />
    );
  if (entry.kind !== 'choice') return <TextControl key={toText(entry)} id={id} entry={entry} save={save} />;
  return (
    <select
      id={id}
      className="field"
      value={toText(entry)}
      onChange={({ target: { value } }) => save(() => value || undefined)}
    >
      {entry.value === undefined && <option value="">Not set</option>}
      {entry.choices?.map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}

export function SettingRow({ entry, scope }: { entry: SettingEntry; scope: Scope }): ReactNode {
  const { key, description, origin, ignored } = entry;
  const { layer } = origin;
  const id = useId();
  const [problem, setProblem] = useState<string>();

  async function save(read: () => Value, target = scope): Promise<void> {
    try {
      const value = read();
      const { entries } = await host.call('settings/set', { key, value, scope: target });
      const winner = entries.find((candidate) => candidate.key === key)?.origin;
      const isOutranked = value !== undefined && winner?.source && winner.layer !== target;
      setProblem(isOutranked ? `Saved, but ${winner.source} takes precedence.` : undefined);
    } catch (error) {
      setProblem(describeError(error));
    }
  }

  return (
    <div className={`setting ${entry.kind}`}>
      <div className="column">
        <div className="row">
          <label htmlFor={id}>{key}</label>
          {layer !== 'default' && <Chip title={origin.source}>{LAYER_NAMES[layer]}</Chip>}
          {(layer === 'user' || layer === 'project') && (
            <IconButton
              icon={RotateCcw}
              label={`Reset ${key}`}
              onClick={() => void save(() => undefined, layer)}
            />
          )}
        </div>
        <p className="muted">{description}</p>
        {ignored && (
          <p className="tone-warning">The project sets this too, to no effect until you trust the project.</p>
        )}
        {problem && (
          <p className="tone-danger" role="alert">
            {problem}
          </p>
        )}
      </div>
      <Control id={id} entry={entry} save={(read) => void save(read)} />
    </div>
  );
}
