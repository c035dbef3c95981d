import './tab-strip.css';
import type { ComponentProps, ReactNode } from 'react';

interface TabStripProps extends ComponentProps<'div'> {
  label: string;
  /** The element ids of the tabs. */
  tabIds: readonly string[];
}

/** A tab list may hold only tabs, so it owns them by id and the close buttons stay outside it. */
export function TabStrip({ label, tabIds, children, ...rest }: TabStripProps): ReactNode {
  return (
    <div
      className="tab-strip"
      onWheel={(event) => event.currentTarget.scrollBy({ left: event.deltaY })}
      {...rest}
    >
      {tabIds.length > 0 && <div role="tablist" aria-label={label} aria-owns={tabIds.join(' ')} />}
      {children}
    </div>
  );
}
