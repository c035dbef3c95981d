import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button, IconButton } from './controls.tsx';
import { Modal, showLayer } from './layers.tsx';

export const showDialog = showLayer;

interface DialogProps {
  title: string;
  onClose(this: void): void;
  footer?: ReactNode;
  wide?: boolean;
  children?: ReactNode;
}

export function Dialog({ title, onClose, footer, wide, children }: DialogProps): ReactNode {
  return (
    <Modal className={`dialog ${wide ? 'wide' : ''}`} aria-label={title} onClose={onClose}>
      <header className="row" role="none">
        <h2 className="grow">{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      <div className="dialog-body">{children}</div>
      {footer && <footer className="row">{footer}</footer>}
    </Modal>
  );
}

/** Shows a dialog, and resolves to what it answers. */
function ask<Answer>(render: (answer: (value: Answer) => void) => ReactNode): Promise<Answer> {
  return new Promise((resolve) =>
    showDialog((close) =>
      render((value) => {
        close();
        resolve(value);
      }),
    ),
  );
}

interface Question {
  title: string;
  detail?: ReactNode;
  /** The label of the button that agrees. */
  action: string;
  danger?: boolean;
}

export function confirm({ title, detail, action, danger }: Question): Promise<boolean> {
  return ask((answer) => (
    <Dialog
      title={title}
      onClose={() => answer(false)}
      footer={
        <>
          <Button data-autofocus={danger || undefined} onClick={() => answer(false)}>
            Cancel
          </Button>
          <Button data-autofocus variant={danger ? 'danger' : 'primary'} onClick={() => answer(true)}>
            {action}
          </Button>
        </>
      }
    >
      <div className="muted">{detail}</div>
    </Dialog>
  ));
}

interface TextQuestion {
  title: string;
  label: string;
  action: string;
  initial?: string;
  /** An empty answer is accepted. */
  optional?: boolean;
}

function TextDialog({
  title,
  label,
  action,
  initial = '',
  optional,
  answer,
}: TextQuestion & { answer(this: void, text?: string): void }): ReactNode {
  const [text, setText] = useState(initial);
  const isValid = optional || text.trim() !== '';
  const submit = (): void => answer(text.trim());
  return (
    <Dialog
      title={title}
      onClose={() => answer()}
      footer={
        <>
          <Button onClick={() => answer()}>Cancel</Button>
          <Button variant="primary" disabled={!isValid} onClick={submit}>
            {action}
          </Button>
        </>
      }
    >
      <label className="labelled">
        {label}
        <input
          className="field"
          value={text}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.nativeEvent.isComposing || !isValid) return;
            event.preventDefault();
            submit();
          }}
        />
      </label>
    </Dialog>
  );
}

/** Undefined when the user cancels. */
export function askText(question: TextQuestion): Promise<string | undefined> {
  return ask((answer) => <TextDialog {...question} answer={answer} />);
}
