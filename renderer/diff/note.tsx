import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from '../ui/index.ts';

interface NoteProps {
  icon: LucideIcon;
  /** Of the icon. */
  tone?: Tone;
  label?: string;
  children: ReactNode;
}

/** One quiet line of what an analysis says of a file. */
export function Note({ icon: Icon, tone, label, children }: NoteProps): ReactNode {
  return (
    <div className="diff-note" role={label && 'group'} aria-label={label}>
      <Icon className={tone && `tone-${tone}`} />
      <div className="grow">{children}</div>
    </div>
  );
}
