import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, MouseEventHandler, ReactNode } from 'react';
import { formatShortcut } from './keys.ts';

export type Tone = 'accent' | 'success' | 'warning' | 'danger';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'default' | 'ghost' | 'danger';
  small?: boolean;
  icon?: LucideIcon;
  /** Only shown: the caller handles the keys. */
  shortcut?: string;
}

export function Button({
  variant = 'default',
  small,
  icon: Icon,
  shortcut,
  className = '',
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${variant} ${small ? 'small' : ''} ${className}`} {...rest}>
      {Icon && <Icon />}
      {children}
      {shortcut && <kbd aria-hidden>{formatShortcut(shortcut)}</kbd>}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, className = '', ...rest }: IconButtonProps): ReactNode {
  return (
    <button type="button" className={`icon-button ${className}`} aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

interface LabelProps {
  /** Colours the icon, or the text when there is none. */
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  onClick?: MouseEventHandler<HTMLElement>;
  children?: ReactNode;
}

function Label({ kind, tone, icon: Icon, children, ...rest }: LabelProps & { kind: string }): ReactNode {
  const Tag = rest.onClick ? 'button' : 'span';
  const colour = tone ? `tone-${tone}` : '';
  return (
    <Tag className={`${kind} ${Icon ? '' : colour}`} type={rest.onClick && 'button'} {...rest}>
      {Icon && <Icon className={colour} />}
      {children}
    </Tag>
  );
}

export function Chip(props: LabelProps): ReactNode {
  return <Label kind="chip" {...props} />;
}

export function StatusItem(props: LabelProps): ReactNode {
  return <Label kind="status-item" {...props} />;
}

interface SegmentedProps<Value> {
  label: string;
  options: readonly { value: Value; label: string }[];
  value: Value;
  onChange(this: void, value: NoInfer<Value>): void;
}

export function Segmented<Value extends string>({
  label,
  options,
  value,
  onChange,
}: SegmentedProps<Value>): ReactNode {
  return (
    <div className="segmented" role="group" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </div>
  );
}
