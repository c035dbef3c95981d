import { useId, useState, type ComponentProps, type FocusEventHandler, type ReactNode } from 'react';
import { describeError } from '../../shared/errors.ts';
import { Button } from './controls.tsx';
import { ask, Dialog } from './dialog.tsx';

interface FieldProps {
  label: string;
  value: string;
  placeholder?: string;
  /** Makes it a text area. */
  rows?: number;
  mono?: boolean;
  onFocus?: FocusEventHandler<HTMLInputElement | HTMLTextAreaElement>;
  onChange(this: void, value: string): void;
}

export function Field({ label, mono, onChange, ...rest }: FieldProps): ReactNode {
  const Tag = rest.rows ? 'textarea' : 'input';
  return (
    <label className="labelled">
      {label}
      <Tag
        className={`field ${mono ? 'mono' : ''}`}
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
    </label>
  );
}

interface SearchFieldProps {
  /** Its name, and its placeholder unless one is given. */
  label: string;
  placeholder?: string;
  value: string;
  className?: string;
  onChange(this: void, value: string): void;
}

export function SearchField({
  label,
  placeholder = label,
  value,
  className = 'grow',
  onChange,
}: SearchFieldProps): ReactNode {
  return (
    <input
      className={`field ${className}`}
      type="search"
      aria-label={label}
      placeholder={placeholder}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

interface FormDialogProps extends ComponentProps<typeof Dialog> {
  /** The label of the button that submits. */
  action: string;
  isValid?: boolean;
  /** The dialog closes once this is done. If it fails, the dialog stays and says why. */
  submit(this: void): unknown;
}

/** A dialog of fields, which Enter submits. `footer` stands before its buttons. */
export function FormDialog({
  action,
  isValid = true,
  submit,
  footer,
  children,
  ...dialog
}: FormDialogProps): ReactNode {
  const id = useId();
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();

  async function finish(): Promise<void> {
    setBusy(true);
    try {
      await submit();
      dialog.onClose();
    } catch (error) {
      setFailure(describeError(error));
      setBusy(false);
    }
  }

  const buttons = (
    <>
      {footer}
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button type="submit" form={id} variant="primary" disabled={!isValid}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} footer={buttons}>
      <form
        id={id}
        className="form column"
        onSubmit={(event) => {
          event.preventDefault();
          if (!isBusy) void finish();
        }}
      >
        {children}
        {failure && (
          <p className="tone-danger" role="alert">
            {failure}
          </p>
        )}
      </form>
    </Dialog>
  );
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
  return (
    <FormDialog
      title={title}
      action={action}
      isValid={optional || text.trim() !== ''}
      submit={() => answer(text.trim())}
      onClose={() => answer()}
    >
      <Field label={label} value={text} onChange={setText} onFocus={(event) => event.target.select()} />
    </FormDialog>
  );
}

/** Undefined when the user cancels. */
export function askText(question: TextQuestion): Promise<string | undefined> {
  return ask((answer) => <TextDialog {...question} answer={answer} />);
}
