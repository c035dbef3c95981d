import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { StatusItem } from '../ui/index.ts';
import { useConnection } from './socket.ts';

const WORDS = {
  lost: 'Reconnecting. Nothing is lost',
  refused: 'Lathe was started again. Open the new link that it printed',
};

export function ConnectionStatus(): ReactNode {
  const { state } = useConnection();
  return (
    state !== 'connected' && (
      <span role="alert" className="row">
        <StatusItem icon={Unplug} tone="warning">
          <span className="tone-warning">{WORDS[state]}</span>
        </StatusItem>
      </span>
    )
  );
}
