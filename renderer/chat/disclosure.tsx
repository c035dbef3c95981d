import { useState, type ReactNode } from 'react';

/** The virtual list forgets a row that scrolls away, so what is open is kept here. */
const openIds = new Set<string>();

/** A line that expands. Its content is drawn only while it is open. */
export function Disclosure({
  id,
  summary,
  children,
}: {
  id: string;
  summary: ReactNode;
  children: ReactNode;
}): ReactNode {
  const [isOpen, setOpen] = useState(openIds.has(id));
  return (
    <details
      className="disclosure"
      open={isOpen}
      onToggle={({ currentTarget: { open } }) => {
        if (open) openIds.add(id);
        else openIds.delete(id);
        setOpen(open);
      }}
    >
      <summary className="chat-line row">{summary}</summary>
      {isOpen && <div className="disclosure-body">{children}</div>}
    </details>
  );
}
