/** What the gate consults and reports to in one project: policy, hooks, sandbox, secrets and the audit log. */
import { describeError } from '../../shared/errors.ts';
import type { PermissionRule, SandboxStatus } from '../../shared/protocol/safety.ts';
import type { Settings } from '../config/settings.ts';
import { OUTSIDE_PREFIX, type Tool } from '../contracts/tool.ts';
import type { Workspace } from '../contracts/workspace.ts';
import { includeOrigin } from '../files/workspace.ts';
import type { Environment } from '../shell/environment.ts';
import type { AuditRecord } from '../store/audit.ts';
import { readHooks } from './hooks/hook-files.ts';
import type { HookResult, HookRun } from './hooks/run-hooks.ts';
import { loadPolicy, type Policy } from './rules/policy.ts';
import { changeSavedRules } from './rules/rule-files.ts';
import { createSandbox, type Sandbox } from './sandbox/sandbox.ts';
import { watchSecrets } from './secrets/known-secrets.ts';

export interface GuardDependencies {
  home: string;
  env: NodeJS.ProcessEnv;
  workspace: Workspace;
  settings(this: void): Settings;
  getTool(this: void, name: string): Promise<Tool>;
  shellEnvironment(this: void): Promise<Environment>;
  /** The variables that hold keys. */
  keyVariables(this: void): readonly string[];
  /** Keys that did not come from the environment, by the name that their mask shows. */
  listKeys(this: void): Record<string, string>;
  audit(this: void, record: AuditRecord): void;
}

export interface Guard extends Pick<GuardDependencies, 'audit'> {
  loadPolicy(this: void): Promise<Policy>;
  /** The name that a tool shares with its twins. Undefined when there is no such tool. */
  findMainName(this: void, tool: string): Promise<string | undefined>;
  saveRules(this: void, rules: PermissionRule[]): void;
  sandbox: Sandbox;
  /** Masks secrets in any text. `touched` are files just read, which may be `.env` files. */
  getMask(this: void, touched?: readonly string[]): Promise<(text: string) => string>;
  runHooks(this: void, runs: readonly HookRun[], signal?: AbortSignal): Promise<HookResult[]>;
  /** Runs the SessionStart hooks, unless the session has started already. */
  startSession(this: void, sessionId: string): Promise<HookResult[]>;
  /** Runs the SessionEnd hooks of one session that has started, or of all. Resolves to their warnings. */
  endSessions(this: void, sessionId?: string): Promise<string[]>;
}

const TURNED_OFF: SandboxStatus = { detail: 'The setting "sandbox" is false.' };

export function createGuard(dependencies: GuardDependencies): Guard {
  const { home, env, workspace, settings, getTool, keyVariables } = dependencies;
  const sandbox = createSandbox(home, env);
  const findMainName = (name: string): Promise<string | undefined> =>
    // An outside tool has no twin, and looking it up could start its server.
    name.includes('*') || name.startsWith(OUTSIDE_PREFIX)
      ? Promise.resolve(name.includes('*') ? undefined : name)
      : getTool(name).then(
          (tool) => tool.twinOf ?? tool.name,
          () => undefined,
        );

  function listKeys(): Record<string, string | undefined> {
    try {
      return {
        ...Object.fromEntries(keyVariables().map((name) => [name, env[name]])),
        ...dependencies.listKeys(),
      };
    } catch {
      // The settings are invalid, so no tool runs, and the call still has to be told why.
      return dependencies.listKeys();
    }
  }

  const runHooks: Guard['runHooks'] = async (runs, signal) =>
    runs.length === 0
      ? []
      : (await import('./hooks/run-hooks.ts')).runHooks(runs, {
          root: workspace.root,
          env: await dependencies.shellEnvironment(),
          keyVariables: keyVariables(),
          signal,
        });

  const sources = { home, env, workspace, settings, findMainName };
  const started = new Set<string>();
  async function runSessionHooks(
    event: 'SessionStart' | 'SessionEnd',
    sessionId: string,
  ): Promise<HookResult[]> {
    const hooks = readHooks(home, workspace.origin).filter((hook) => hook.isActive && hook.event === event);
    return runHooks(hooks.map((hook) => ({ hook, fields: { sessionId } })));
  }

  return {
    audit: dependencies.audit,
    findMainName,
    runHooks,
    loadPolicy: () => loadPolicy(sources),
    saveRules: (add) => changeSavedRules(home, workspace.origin, { add }),
    sandbox: { ...sandbox, status: async () => (settings().sandbox ? sandbox.status() : TURNED_OFF) },
    getMask: watchSecrets({ workspace: includeOrigin(workspace), env, listKeys }),
    async startSession(sessionId) {
      // An invalid file stops the turn here, before a model is paid to hear of it.
      await loadPolicy(sources);
      if (started.has(sessionId)) return [];
      started.add(sessionId);
      return runSessionHooks('SessionStart', sessionId);
    },
    async endSessions(sessionId) {
      const ending = (sessionId ? [sessionId] : [...started]).filter((id) => started.delete(id));
      const warnings = ending.map((id) =>
        runSessionHooks('SessionEnd', id).then(
          (results) => results.flatMap(({ warning }) => warning ?? []),
          describeError,
        ),
      );
      return (await Promise.all(warnings)).flat();
    },
  };
}
