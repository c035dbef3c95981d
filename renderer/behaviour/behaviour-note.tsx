import { Check, CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  phraseDifference,
  type BehaviourVerdict,
  type Difference,
  type FunctionBehaviour,
} from '../../shared/protocol/behaviour.ts';
import { sendToAgent } from '../chat/store.ts';
import { Note } from '../diff/note.tsx';
import { attempt, Button, showMenu, toast, type MenuItem } from '../ui/index.ts';
import { Reason } from '../ui/reason.tsx';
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

function Differences({ behaviour }: { behaviour: FunctionBehaviour }): ReactNode {
  const { function: name, differences } = behaviour;
  const savings = listSavings(behaviour);
  return (
    <div className="diff-callout behaviour-note row" role="group" aria-label={`Behaviour of ${name}`}>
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
function Doubt({
  behaviour: {
    function: name,
    file,
    unknown: [place],
  },
}: {
  behaviour: FunctionBehaviour;
}): ReactNode {
  return (
    <p>
      <code>{name}</code> may behave differently
      {place && (
        <>
          : <Reason text={place.reason} /> ({place.file === file ? 'line ' : `${place.file}:`}
          {place.line})
        </>
      )}
      .
    </p>
  );
}

/** What differs comes first. Several functions that could not be judged take one line, which opens. */
export function BehaviourNotes({ results }: { results: FunctionBehaviour[] }): ReactNode {
  const having = (verdict: BehaviourVerdict): FunctionBehaviour[] =>
    results.filter((result) => result.verdict === verdict);
  const doubts = having('unknown').map((behaviour) => (
    <Doubt key={`${behaviour.function} ${behaviour.line}`} behaviour={behaviour} />
  ));
  return (
    <>
      {having('differs').map((behaviour) => (
        <Differences key={`${behaviour.function} ${behaviour.line}`} behaviour={behaviour} />
      ))}
      {having('equivalent').map(({ function: name, line, bounds }) => (
        <Note key={`${name} ${line}`} icon={Check} tone="success" label={`Behaviour of ${name}`}>
          <code>{name}</code> behaves as before{bounds.length > 0 && ` for ${bounds.join('; ')}`}.
        </Note>
      ))}
      {doubts.length > 0 && (
        <Note icon={CircleHelp} label="Unknown behaviour">
          {doubts.length === 1 ? (
            doubts
          ) : (
            <details>
              <summary>{doubts.length} functions may behave differently, and could not be compared</summary>
              {doubts}
            </details>
          )}
        </Note>
      )}
    </>
  );
}
