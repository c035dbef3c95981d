import type { approvalCalls } from '../../../shared/protocol/approvals.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { HostServices } from '../services.ts';

export function approvalHandlers({ approvals }: HostServices): Handlers<typeof approvalCalls> {
  return {
    'approvals/list': () => approvals.list(),
    'approvals/decide': ({ id, decision }) => approvals.decide(id, decision),
  };
}
