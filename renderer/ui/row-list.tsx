import type { KeyboardEvent, ReactNode } from 'react';
import { VList, type VListProps } from 'virtua';

/** Each row is a grandchild of the list. One without a button, such as a heading, is passed over. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  const rows = [...event.currentTarget.querySelectorAll(':scope > * > *')];
  if (event.key === 'ArrowUp') rows.reverse();
  const later = rows.slice(rows.findIndex((row) => row.contains(document.activeElement)) + 1);
  const next = later.map((row) => row.querySelector<HTMLElement>('button:enabled')).find(Boolean);
  if (!next) return;
  event.preventDefault();
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: 'nearest' });
}

/** A long list whose rows hold buttons. It draws only those near the screen, and the arrow keys move through them. */
export function RowList<Row>(props: VListProps<Row>): ReactNode {
  return <VList className="grow" onKeyDown={moveFocus} {...props} />;
}
