import { Check, CircleAlert, RefreshCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCall } from '../host/use-call.ts';
import { Button, Loaded } from '../ui/index.ts';

const ICONS = {
  ok: <Check className="tone-success" aria-label="ok" />,
  warning: <TriangleAlert className="tone-warning" aria-label="warning" />,
  fault: <CircleAlert className="tone-danger" aria-label="fault" />,
};

export default function DoctorView(): ReactNode {
  const task = useCall('app/doctor', {});
  return (
    <>
      <div className="toolbar">
        <strong className="grow">The installation</strong>
        <Button small icon={RefreshCw} disabled={task.loading} onClick={task.reload}>
          Check again
        </Button>
      </div>
      <Loaded task={task} label="Checking…">
        {(findings) => (
          <div className="grow scroll" role="list" tabIndex={0}>
            {findings.map(({ name, state, detail, remedy }) => (
              <div key={name} className="toolbar" role="listitem">
                {ICONS[state]}
                <strong style={{ width: 76 }}>{name}</strong>
                <span className="grow column">
                  <span className={remedy ? '' : 'muted'}>{detail}</span>
                  {remedy && <span className="muted">{remedy.replaceAll('`', '')}</span>}
                </span>
              </div>
            ))}
          </div>
        )}
      </Loaded>
    </>
  );
}
