import './safety.css';
import { ShieldQuestion } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { TrustItem, TrustReport } from '../../shared/protocol/safety.ts';
import { host } from '../host/client.ts';
import { useCall, useHostEvent, type Task } from '../host/use-call.ts';
import { Verbatim } from '../review/verbatim.tsx';
import { openFile } from '../editor/files.ts';
import { attempt, Button, Chip, Dialog, showDialog } from '../ui/index.ts';

const MAX_SHOWN_FILES = 12;
/** Wider than the list of trusted files, which only costs a second look. */
const MAY_NEED_TRUST =
  /[\\/](\.(lathe|codeagent|claude|agents|agent-memory|mcp\.json)|subagents\.yaml)([\\/]|$)/;

export function useTrust(): Task<TrustReport> {
  const task = useCall(
    'trust/status',
    {},
    { refreshOn: ['trust/changed', 'workspace/changed', 'settings/changed'] },
  );
  useHostEvent('files/changed', ({ paths }) => {
    if (paths.length === 0 || paths.some((path) => MAY_NEED_TRUST.test(path))) task.reload();
  });
  return task;
}

export const listWaiting = ({ items }: TrustReport): TrustItem[] =>
  items.filter((item) => item.state !== 'trusted');

export function TrustItems({ items, onLeave }: { items: TrustItem[]; onLeave?: () => void }): ReactNode {
  return items.map(({ kind, title, state, effects, files, fault }) => (
    <section key={kind} className="trust-item column" aria-label={title}>
      <div className="row">
        <strong className="grow">{title}</strong>
        <Chip tone={state === 'trusted' ? 'success' : 'warning'}>{state}</Chip>
      </div>
      {fault && <span className="tone-danger">{fault}</span>}
      {effects.length > 0 && <Verbatim text={effects.join('\n')} />}
      <div className="row trust-files">
        {files.slice(0, MAX_SHOWN_FILES).map((file) => (
          <Chip
            key={file}
            title="Open the file"
            onClick={() => {
              onLeave?.();
              attempt(openFile(file));
            }}
          >
            {file}
          </Chip>
        ))}
        {files.length > MAX_SHOWN_FILES && (
          <span className="muted">and {files.length - MAX_SHOWN_FILES} more</span>
        )}
      </div>
    </section>
  ));
}

export function showTrustDialog(report: TrustReport): void {
  showDialog((close) => (
    <Dialog
      wide
      title="Trust this project's own settings?"
      onClose={close}
      footer={
        <>
          <Button data-autofocus onClick={close}>
            Not now
          </Button>
          <Button
            variant="primary"
            disabled={listWaiting(report).every((item) => item.fault)}
            onClick={() => attempt(host.call('trust/grant', { digest: report.digest }).finally(close))}
          >
            Trust
          </Button>
        </>
      }
    >
      <p className="muted">
        These came with {report.root}. They do nothing until you trust them, and you are asked again when they
        change.
      </p>
      <div className="trust-items scroll">
        <TrustItems items={listWaiting(report)} onLeave={close} />
      </div>
    </Dialog>
  ));
}

/** Not a dialog, since the project can be used without answering. */
export function TrustBanner(): ReactNode {
  const report = useTrust().data;
  const [dismissed, setDismissed] = useState<string>();
  const waiting = report ? listWaiting(report) : [];
  if (!report || waiting.length === 0 || dismissed === report.digest) return null;
  const fault = waiting.find((item) => item.fault)?.fault;
  const kinds = new Intl.ListFormat('en-GB').format(
    waiting.map(({ kind }) => (kind === 'mcp' ? 'MCP servers' : kind)),
  );
  return (
    <section className="trust-banner row" aria-label="Project trust">
      <ShieldQuestion className="tone-warning" />
      <span className="grow">{fault ?? `Ignored until you trust them: this project's ${kinds}.`}</span>
      <Button small variant="ghost" onClick={() => setDismissed(report.digest)}>
        Hide
      </Button>
      <Button small onClick={() => showTrustDialog(report)}>
        Look
      </Button>
    </section>
  );
}
