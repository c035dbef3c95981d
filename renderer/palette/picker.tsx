import './picker.css';
import { Search, type LucideIcon } from 'lucide-react';
import { useEffect, useState, type KeyboardEvent, type ReactNode } from 'react';
import { useTask } from '../host/use-call.ts';
import { attempt } from '../ui/index.ts';
import { moveInList } from '../ui/keys.ts';
import { Modal, showLayer } from '../ui/layers.tsx';

export interface Choice {
  id: string;
  label: string;
  detail?: string;
  /** At the end of the row: a shortcut or a time, say. */
  hint?: string;
  icon?: LucideIcon;
  run(this: void): unknown;
}

interface PickerOptions {
  placeholder: string;
  search(this: void, query: string, signal: AbortSignal): Choice[] | Promise<Choice[]>;
}

interface ChoiceListProps {
  id: string;
  choices: readonly Choice[];
  selected: number;
  /** For a field that is no combobox, whose list must be able to scroll by keyboard itself. */
  tabIndex?: number;
  onChoose(this: void, choice: Choice): void;
}

/** The options of a text field that keeps the focus. The selected one has the id `ID-selected`. */
export function ChoiceList({ id, choices, selected, tabIndex, onChoose }: ChoiceListProps): ReactNode {
  useEffect(() => {
    document.getElementById(`${id}-selected`)?.scrollIntoView({ block: 'nearest' });
  });
  return (
    <div
      id={id}
      className="choices scroll"
      role="listbox"
      aria-label="Choices"
      tabIndex={tabIndex}
      onMouseDown={(event) => event.preventDefault()}
    >
      {choices.map((choice, index) => (
        <div
          key={choice.id}
          id={index === selected ? `${id}-selected` : undefined}
          className="list-row"
          role="option"
          aria-selected={index === selected}

          onClick={() => onChoose(choice)}
        >
          {choice.icon && <choice.icon className="muted" />}
          <span className="truncate">{choice.label}</span>
          <span className="muted grow truncate">{choice.detail}</span>
          {choice.hint && <kbd className="muted">{choice.hint}</kbd>}
        </div>
      ))}
    </div>
  );
}

function Picker({ placeholder, search, close }: PickerOptions & { close(this: void): void }): ReactNode {
  const [query, setQuery] = useState('');
  const [selected, setSelected] = useState(0);
  const find = async (signal: AbortSignal): Promise<Choice[]> => search(query.trim(), signal);
  const { data: choices = [], error, loading } = useTask(query, find);

  function choose(choice?: Choice): void {
    if (!choice) return;
    close();
    attempt(choice.run());
  }

  function onKeyDown(event: KeyboardEvent): void {
    const next = moveInList(event.key, selected, choices.length);
    if (event.nativeEvent.isComposing || (next === undefined && event.key !== 'Enter')) return;
    event.preventDefault();
    if (next !== undefined) setSelected(next);
    // A quick typist's Enter means the best match for all that was typed, not for what is still shown.
    else if (loading) attempt(find(new AbortController().signal).then((found) => choose(found[selected])));
    else choose(choices[selected]);
  }

  return (
    <Modal className="picker" aria-label={placeholder} onClose={close}>
      <div className="row picker-query">
        <Search className="muted" />
        <input
          className="grow"
          role="combobox"
          aria-label={placeholder}
          aria-expanded
          aria-controls="picker"
          aria-activedescendant="picker-selected"
          placeholder={placeholder}
          value={query}
          onKeyDown={onKeyDown}
          onChange={(event) => {
            setQuery(event.target.value);
            setSelected(0);
          }}
        />
      </div>
      <ChoiceList id="picker" choices={choices} selected={selected} onChoose={choose} />
      {choices.length === 0 && (
        <p className="picker-note muted">{error ?? (loading ? 'Searching…' : 'Nothing matches.')}</p>
      )}
    </Modal>
  );
}

export function showPicker(options: PickerOptions): void {
  showLayer((close) => <Picker {...options} close={close} />);
}
