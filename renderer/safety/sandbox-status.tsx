import { ShieldCheck, ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SandboxStatus } from '../../shared/protocol/safety.ts';
import { useCall, type Task } from '../host/use-call.ts';
import { openView } from '../shell/tabs.ts';
import { StatusItem } from '../ui/index.ts';

export function useSandbox(): Task<SandboxStatus> {
  return useCall(
    'sandbox/status',
    {},
    { refreshOn: ['settings/changed', 'trust/changed', 'workspace/changed'] },
  );
}

export function SandboxStatusItem(): ReactNode {
  const status = useSandbox().data;
  if (!status) return null;
  return (
    <StatusItem
      icon={status.kind ? ShieldCheck : ShieldOff}
      tone={status.kind ? undefined : 'warning'}
      title={status.detail}
      onClick={() => openView('permissions')}
    >
      {status.kind ? 'Sandbox on' : 'No sandbox'}
    </StatusItem>
  );
}
