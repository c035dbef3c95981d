import { CircleX, ShieldQuestion, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '../../shared/text.ts';
import { host } from '../host/client.ts';
import { showTrustDialog } from '../safety/trust.tsx';
import { attempt, confirm, StatusItem, toast } from '../ui/index.ts';
import { useDiagnosis } from './store.ts';

async function offerTrust(server: string): Promise<void> {
  const report = await host.call('trust/status', {});
  if (report.items.some((item) => item.state !== 'trusted')) return showTrustDialog(report);
  const detail = `${server} would check each edit. A language server can run code that came with ${report.root}.`;
  if (await confirm({ title: 'Trust this project?', detail, action: 'Trust' }))
    await host.call('trust/grant', { digest: report.digest });
}

export function DiagnosticsStatus(): ReactNode {
  const { diagnosis, showNext } = useDiagnosis();
  const { errors = [], gap } = diagnosis ?? {};
  return (
    <>
      {errors.length > 0 && (
        <StatusItem icon={CircleX} title="Go to the next error (F8)" onClick={showNext}>
          <span className="tone-danger">{plural(errors.length, 'error')}</span>
        </StatusItem>
      )}
      {gap && (
        <StatusItem
          icon={gap.needs_trust ? ShieldQuestion : TriangleAlert}
          title={gap.reason}
          onClick={() =>
            gap.needs_trust ? attempt(offerTrust(gap.server)) : toast(`${gap.server}: ${gap.reason}`)
          }
        >
          {gap.server} {gap.needs_trust ? 'needs trust' : 'failed'}
        </StatusItem>
      )}
    </>
  );
}
