import { ChevronDown, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';

interface FoldProps {
  title: string;
  icon?: ReactNode;
  detail?: ReactNode;
  aside?: ReactNode;
  /** Until the user says otherwise. */
  open: boolean;
  children: ReactNode;
}

export function Fold({ title, icon, detail, aside, open, children }: FoldProps): ReactNode {
  const [chosen, setChosen] = useState<boolean>();
  const isOpen = chosen ?? open;
  return (
    <section className="fold" aria-label={title}>
      <header className="row">
        <button
          type="button"
          className="row fold-title"
          aria-expanded={isOpen}
          title={title}
          onClick={() => setChosen(!isOpen)}
        >
          {isOpen ? <ChevronDown className="muted" /> : <ChevronRight className="muted" />}
          {icon}
          <strong className="truncate">{title}</strong>
        </button>
        <span className="muted grow truncate">{detail}</span>
        {aside}
      </header>
      {isOpen && children}
    </section>
  );
}
