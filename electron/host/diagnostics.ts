/** Errors in files: syntax always, and what language servers find in a trusted project. */
import { describeDiagnostic } from '../../shared/diagnostics.ts';
import { describeError } from '../../shared/errors.ts';
import type { FileDiff } from '../../shared/protocol/approvals.ts';
import type { Diagnosis, Diagnostic } from '../../shared/protocol/diagnostics.ts';
import { isProjectTrusted } from '../config/trust.ts';
import type { LanguageServers } from '../extensions/language-servers/servers.ts';
import type { ChangeReviewer } from '../safety/gate/types.ts';
import { mayRead } from '../safety/rules/policy.ts';
import { withoutKeys } from '../shell/environment.ts';
import { listKeyVariables } from './models/endpoints.ts';
import type { AppServices, Project } from './services.ts';

const SYNTAX = { standalone: true, seconds: 15 } as const;
const HAS_SYNTAX = /\.(py[iw]?|[cm]?[jt]s|[jt]sx|java|go|rs|jsonc?|ipynb|ya?ml|toml)$/i;
const MAX_SYNTAX_REMARKS = 10;
const MAX_PER_FILE = 3;
/** After such a command, imports that a server could not resolve may be there. */
const INSTALLS =
  /\b(npm|pnpm|yarn|bun|pip3?|uv|poetry|pipenv|conda|go)\b.*\b(i|install|add|sync|ci|get|tidy)\b/;

export interface Diagnostics {
  diagnose(this: void, file: string, text: string, signal: AbortSignal): Promise<Diagnosis>;
  /** The syntax errors that each change adds. */
  compare(
    this: void,
    files: readonly Pick<FileDiff, 'path' | 'before' | 'after'>[],
    signal: AbortSignal,
  ): Promise<Diagnostic[][]>;
  reviewSyntax: ChangeReviewer;
  checkEdits(this: void, edits: readonly FileDiff[], signal: AbortSignal): Promise<string[]>;
}

export function createDiagnostics(project: Project, app: AppServices): Diagnostics {
  const { workspace, analysis, settings, gate } = project;
  const isTrusted = (): boolean => isProjectTrusted(app.home, workspace.origin);
  let loading: Promise<LanguageServers> | undefined;
  const load = (): Promise<LanguageServers> =>
    (loading ??= import('../extensions/language-servers/servers.ts').then(({ createLanguageServers }) =>
      createLanguageServers({
        workspace,
        isTrusted,
        isEnabled: () => settings().languageServers,
        environment: async () => withoutKeys(await app.shellEnvironment(), listKeyVariables(settings())),
        // The agent can write to node_modules, so a server from there must not be a way out of the sandbox.
        async confine(cwd) {
          const { sandbox, loadPolicy } = gate.guard;
          if (!(await sandbox.status()).kind) return [];
          const { launcher, release } = await sandbox.confine(await loadPolicy(), {
            cwd,
            network: false,
            writes: false,
          });
          release();
          return launcher;
        },
      }),
    ));
  project.onClose(async () => (await loading)?.close());
  project.onClose(
    app.events.subscribe(({ name, payload }) => {
      if (name === 'trust/changed' && !isTrusted()) void loading?.then((servers) => servers.close());
      if (name === 'audit/added' && payload.entry.confinement && INSTALLS.test(payload.entry.subject))
        void loading?.then((servers) => servers.markStale());
    }),
  );

  const compare: Diagnostics['compare'] = async (files, signal) =>
    files.some(({ path, after }) => after && HAS_SYNTAX.test(path))
      ? analysis.run('listNewSyntaxErrors', { files }, { signal }, SYNTAX)
      : files.map(() => []);

  return {
    async diagnose(file, text, signal) {
      if (!HAS_SYNTAX.test(file)) return { errors: [] };
      const served = await (await load()).diagnose(file, text, signal);
      if (served?.checked_by) return served;
      const errors = await analysis.run('listSyntaxErrors', { path: file, text }, { signal }, SYNTAX);
      return { errors: errors ?? [], checked_by: errors && 'syntax', gap: served?.gap };
    },
    compare,
    async reviewSyntax(files, signal) {
      try {
        const found = await compare(files, signal);
        const remarks = files.flatMap(({ label }, index) =>
          (found[index] ?? [])
            .slice(0, MAX_PER_FILE)
            .map((error) => `New syntax error: ${describeDiagnostic(label, error)}`),
        );
        return { remarks: remarks.slice(0, MAX_SYNTAX_REMARKS), cautions: [] };
      } catch (error) {
        signal.throwIfAborted();
        return {
          remarks: [`The syntax of this change was not checked: ${describeError(error)}`],
          cautions: [],
        };
      }
    },
    async checkEdits(edits, signal) {
      if (!isTrusted() || !edits.some(({ path }) => HAS_SYNTAX.test(path))) return [];
      const policy = await gate.guard.loadPolicy();
      return (await load()).checkEdits(edits, (file) => mayRead(policy, file), signal);
    },
  };
}
