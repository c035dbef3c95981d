import { Check, CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  phraseDifference,
  type Difference,
  type FunctionBehaviour,
} from '../../shared/protocol/behaviour.ts';
import { sendToAgent } from '../chat/store.ts';
import { attempt, Button, showMenu, toast, type MenuItem } from '../ui/index.ts';
import { saveTests } from './save-tests.ts';

function DifferenceLine({ difference }: { difference: Difference }): ReactNode {
  const [call, did, old, does, now] = phraseDifference(difference);
  return (
    <p>
      <code>{call}</code>
      {did}
      <strong>{old}</strong>
      {does}
      <strong>{now}</strong>.
    </p>
  );
}

function listSavings({ tests }: FunctionBehaviour): MenuItem[] {
  const choices = [
    { label: 'Expect the new results', detail: 'passes with the change', saved: tests?.after },
    { label: 'Expect the old results', detail: 'fails with the change', saved: tests?.before },
  ];
  return choices.flatMap(({ saved, ...item }) =>
    saved ? [{ ...item, run: () => attempt(saveTests(saved)) }] : [],
  );
}

function send({ function: name, file, line, summary }: FunctionBehaviour): void {
  sendToAgent(
    `The change makes ${name} (${file}:${line}) behave differently:\n${summary}\nCheck that each difference is intended, and fix any that is not.`,
  );
  toast('Sent to the agent');
}

export function BehaviourNote({ behaviour }: { behaviour: FunctionBehaviour }): ReactNode {
  const { function: name, verdict, differences, bounds, unknown } = behaviour;
  const label = `Behaviour of ${name}`;
  if (verdict !== 'differs') {
    const [place] = unknown;
    return (
      <div className="behaviour-line muted" role="group" aria-label={label}>
        {place ? <CircleHelp /> : <Check className="tone-success" />}
        <span>
          <code>{name}</code>
          {place
            ? ` may behave differently: ${place.reason} (${place.file === behaviour.file ? 'line ' : `${place.file}:`}${place.line}).`
            : ` behaves as before${bounds.length > 0 ? ` for ${bounds.join('; ')}` : ''}.`}
        </span>
      </div>
    );
  }
  const savings = listSavings(behaviour);
  return (
    <div className="behaviour-note" role="group" aria-label={label}>
      <div className="grow">
        {differences.map((difference) => (
          <DifferenceLine key={difference.call} difference={difference} />
        ))}
      </div>
      <Button small onClick={() => send(behaviour)}>
        Send to agent
      </Button>
      {savings.length > 0 && (
        <Button small onClick={(event) => showMenu(event, savings)}>
          Save as test
        </Button>
      )}
    </div>
  );
}
