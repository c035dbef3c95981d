import type { Handlers } from '../../../shared/protocol/define.ts';
import type { safetyCalls, TrustReport } from '../../../shared/protocol/safety.ts';
import { PLAN_APPROVED } from '../../agent/plan-mode.ts';
import { revokeTrust } from '../../config/trust.ts';
import { explainCall } from '../../safety/gate/explain.ts';
import { readHooks } from '../../safety/hooks/hook-files.ts';
import { changeSavedRules, readRules } from '../../safety/rules/rule-files.ts';
import { grantTrust, reportTrust } from '../../safety/trust-report.ts';
import type { HostServices } from '../services.ts';

export function safetyHandlers(host: HostServices): Handlers<typeof safetyCalls> {
  const { project, home } = host;
  const root = (): string => project().workspace.root;

  function announceTrust(): TrustReport {
    const report = reportTrust(host, root());
    host.events.emit('trust/changed', report);
    return report;
  }

  return {
    'modes/get': ({ sessionId }) => project().mode(sessionId),
    'modes/set': ({ sessionId, mode }) => project().setMode(project().sessions.get(sessionId).id, mode),
    'modes/approve-plan'({ sessionId, mode }) {
      const { sessions, setMode } = project();
      setMode(sessions.get(sessionId).id, mode);
      sessions.send(sessionId, PLAN_APPROVED);
    },
    'permissions/list': () =>
      Promise.all(
        readRules(home, root()).map(async (rule) =>
          rule.tool.includes('*') || (await project().gate.guard.findMainName(rule.tool))
            ? rule
            : { ...rule, inactive: 'no such tool' },
        ),
      ),
    'permissions/forget': (rule) => {
      changeSavedRules(home, root(), { remove: [{ ...rule, behavior: 'allow' }] });
      host.events.emit('permissions/changed', {});
    },
    'permissions/explain': ({ name, input }) =>
      explainCall({ id: name, name, input }, project().mode(), project().gate),
    'hooks/list': () => readHooks(home, root()),
    'sandbox/status': () => project().gate.guard.sandbox.status(),
    'trust/status': () => reportTrust(host, root()),
    'trust/grant'({ digest }) {
      grantTrust(host, root(), digest);
      return announceTrust();
    },
    'trust/revoke'() {
      revokeTrust(home, root());
      return announceTrust();
    },
    'audit/list': (filter) => host.store.audit.list(project().id, filter),
  };
}
