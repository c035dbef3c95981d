import { Check, ChevronDown, type LucideIcon } from 'lucide-react';
import type { CSSProperties, KeyboardEvent, MouseEvent, ReactNode } from 'react';
import { moveInList } from './keys.ts';
import { Modal, showLayer } from './layers.tsx';
import { attempt } from './toasts.tsx';

export interface MenuItem {
  label: string;
  detail?: string;
  icon?: LucideIcon;
  checked?: boolean;
  danger?: boolean;
  run(this: void): unknown;
}

const GAP = 4;

/** Opens towards the middle of the window, where there is room. */
function placeBeside({ left, right, top, bottom }: DOMRect): CSSProperties {
  const opensUp = top > innerHeight / 2;
  return {
    ...(left > innerWidth * 0.7 ? { right: innerWidth - right } : { left }),
    ...(opensUp ? { bottom: innerHeight - top + GAP } : { top: bottom + GAP }),
    maxHeight: (opensUp ? top : innerHeight - bottom) - 4 * GAP,
  };
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const buttons = [...event.currentTarget.querySelectorAll('button')];
  const next = moveInList(
    event.key,
    buttons.findIndex((button) => button === event.target),
    buttons.length,
  );
  if (next === undefined) return;
  event.preventDefault();
  buttons[next]?.focus();
}

/** At the pointer for a right click, and otherwise beside the element that was used. */
export function showMenu(event: MouseEvent<HTMLElement>, items: readonly MenuItem[]): void {
  event.preventDefault();
  const anchor =
    event.type === 'contextmenu'
      ? new DOMRect(event.clientX, event.clientY)
      : event.currentTarget.getBoundingClientRect();
  showLayer((close) => (
    <Modal className="menu" style={placeBeside(anchor)} onClose={close}>
      <div role="menu" onKeyDown={moveFocus}>
        {items.map(({ label, detail, icon: Icon, checked, danger, run }) => (
          <button
            key={label}
            type="button"
            role={checked === undefined ? 'menuitem' : 'menuitemradio'}
            aria-checked={checked}
            data-autofocus={checked || undefined}
            className={`list-row ${danger ? 'tone-danger' : ''}`}
            onClick={() => {
              close();
              attempt(run());
            }}
          >
            {Icon && <Icon />}
            <span className="grow truncate">{label}</span>
            {detail && <span className="muted truncate">{detail}</span>}
            {checked && <Check className="tone-accent" />}
          </button>
        ))}
      </div>
    </Modal>
  ));
}

export function MenuButton({
  label,
  title,
  items,
}: {
  label: ReactNode;
  title?: string;
  items: readonly MenuItem[];
}): ReactNode {
  return (
    <button
      type="button"
      className="chip"
      title={title}
      aria-haspopup="menu"
      onClick={(event) => showMenu(event, items)}
    >
      <span className="truncate">{label}</span>
      <ChevronDown />
    </button>
  );
}
