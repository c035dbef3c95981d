import path from 'node:path';
import { createSessions } from '../agent/sessions.ts';
import { createAnalysis } from '../analysis/jobs/analysis.ts';
import { resolveSettings, type Settings } from '../config/settings.ts';
import { createWorkspace, resolveRealPath } from '../files/workspace.ts';
import { createChangeLog } from '../safety/changes/change-log.ts';
import { createCommandWatcher } from '../safety/changes/command-log.ts';
import { createCheckpoints } from '../safety/checkpoints/checkpoints.ts';
import { createGuard } from '../safety/guard.ts';
import { createBackgroundJobs } from '../shell/background-jobs.ts';
import { openMemories } from '../store/memories.ts';
import { recallMemories } from '../tools/memory/recall.ts';
import { createRegistry } from '../tools/registry.ts';
import { listChangeChecks, loadDiagnostics } from './change-reviewers.ts';
import { createCheckouts, redirectRoots, type Checkout } from './worktrees/checkouts.ts';
import { listKeyVariables } from './models/endpoints.ts';
import { connectModel } from './models/connect.ts';
import { createModes } from './modes.ts';
import { createConnections } from './connections.ts';
import { createRoots } from './roots.ts';
import type { AppServices, Cleanup, Project } from './services.ts';
import { listToolFamilies } from './tool-families.ts';
import { offerTurnReviews } from './turn-review.ts';

/** Builds the parts that belong to the project at the real path `root`, or to one of its worktrees. */
export function createProject(root: string, app: AppServices, checkout?: Checkout): Project {
  const { store } = app;
  const { emit } = app.events;
  const cleanups: Cleanup[] = [];
  const id = store.projects.open(root);
  const roots = checkout ? redirectRoots(checkout) : createRoots(id, root, app);
  const memories = openMemories(store.database, id, () => emit('memory/changed', {}));

  const warned = new Set<string>();
  function settings(): Settings {
    const { values, warnings } = project.resolveSettings();
    for (const text of warnings.filter((warning) => !warned.has(warning))) {
      warned.add(text);
      emit('app/notice', { level: 'warning', text });
    }
    return values;
  }
  const modes = checkout
    ? { get: checkout.parent.mode, set: checkout.parent.setMode }
    : createModes(settings, emit);

  const workspace = createWorkspace(checkout?.folder ?? root, roots.list, root);
  const analysis = createAnalysis(workspace, app.home);
  cleanups.push(analysis.close);
  const connections = createConnections(workspace.root, app, () => project);
  cleanups.push(connections.close);
  const registry = createRegistry(
    listToolFamilies(app, () => project),
    connections.getTool,
  );
  const changes = createChangeLog({
    store,
    projectId: id,
    workspace,
    onChange: (change) => emit('changes/changed', { change }),
  });
  const guard = createGuard({
    ...app,
    workspace,
    settings,
    getTool: registry.get,
    keyVariables: () => listKeyVariables(settings()),
    listKeys: app.keys.listSeen,
    audit: (record) => emit('audit/added', { entry: store.audit.add(id, record) }),
  });
  const checkpoints = createCheckpoints({
    home: resolveRealPath(path.resolve(app.home)),
    projectId: checkout ? `${id}-${checkout.sessionId}` : id,
  });
  cleanups.push(checkpoints.close);
  const maxBytes = (): number => settings().undoMegabytes * 1024 * 1024;
  const watchCommand = createCommandWatcher({ store, workspace, changes, checkpoints, maxBytes });
  const gate = {
    workspace,
    changes,
    watchCommand,
    guard,
    getTool: registry.get,
    ...listChangeChecks(() => project),
  };
  const jobs = createBackgroundJobs(app.terminals);
  async function endSessions(sessionId?: string): Promise<void> {
    if (sessionId) await jobs.stopAll(sessionId);
    for (const text of await guard.endSessions(sessionId)) emit('app/notice', { level: 'warning', text });
  }
  cleanups.push(
    endSessions,
    app.events.subscribe(
      ({ name, payload }) => name === 'sessions/deleted' && void endSessions(payload.sessionId),
    ),
  );
  const extensions: Project['extensions'] = async () =>
    (await import('../extensions/extensions.ts')).openExtensions({ home: app.home, env: app.env, root });
  const checkouts = createCheckouts(store.worktrees, (place) =>
    createProject(root, app, { ...place, parent: project }),
  );
  cleanups.push(checkouts.close);
  const sessions =
    checkout?.parent.sessions ??
    createSessions(id, {
      store,
      emit,
      gate,
      registry,
      settings,
      mode: modes.get,
      findCheckout: checkouts.find,
      extensions,
      connect: async (role, model) =>
        connectModel({ ...settings(), ...(model && { subagentModel: model }) }, app, role),
      approve: app.approvals.ask,
      recall: (request) => recallMemories(memories, request),
    });

  const project: Project = {
    id,
    workspace,
    analysis,
    registry,
    connections,
    diagnostics: loadDiagnostics(() => project, app),
    gate,
    changes,
    sessions,
    checkouts,
    extensions,
    jobs,
    settings,
    resolveSettings: () => resolveSettings(app, root),
    mode: modes.get,
    setMode: modes.set,
    roots,
    memories,
    onClose: (cleanup) => void cleanups.push(cleanup),
    async close() {
      if (!checkout) await sessions.stopAll();
      // Before the checkpoints close, so that what these changed is still recorded.
      await jobs.stopAll();
      await Promise.allSettled(cleanups.splice(0).map(async (cleanup) => cleanup()));
    },
  };
  if (!checkout) offerTurnReviews(project, app.events);
  return project;
}
