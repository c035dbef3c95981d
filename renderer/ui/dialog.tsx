import { X } from 'lucide-react';
import type { ReactNode } from 'react';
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
export function ask<Answer>(render: (answer: (value: Answer) => void) => ReactNode): Promise<Answer> {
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
