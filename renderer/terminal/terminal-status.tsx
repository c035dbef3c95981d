import { SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLayout } from '../shell/layout.ts';
import { StatusItem } from '../ui/index.ts';
import { toggleTerminal } from './store.ts';

/** The way back to a terminal that has been hidden. */
export function TerminalStatus(): ReactNode {
  const isOpen = useLayout((state) => state.terminal);
  return (
    !isOpen && (
      <StatusItem icon={SquareTerminal} onClick={toggleTerminal}>
        Show terminal
      </StatusItem>
    )
  );
}
