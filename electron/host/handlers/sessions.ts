import { existsSync } from 'node:fs';
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { sessionCalls, TranscriptPage } from '../../../shared/protocol/sessions.ts';
import { measureContext } from '../../agent/context-window.ts';
import { openConversation } from '../../agent/conversation.ts';
import { UNTITLED } from '../../agent/sessions.ts';
import { toScreenEntry } from '../../agent/turn.ts';
import { resolveUserFolder } from '../../config/home.ts';
import { chooseModel, readProfile } from '../models/connect.ts';
import type { HostServices } from '../services.ts';

export function sessionHandlers(host: HostServices): Handlers<typeof sessionCalls> {
  const { project, store, events } = host;
  function readPage(sessionId: string, beforeId?: number): TranscriptPage {
    const { entries, hasEarlier } = store.messages.readPage(project().sessions.get(sessionId).id, beforeId);
    return { entries: entries.map(toScreenEntry), hasEarlier };
  }

  let importedFor: string | undefined;
  async function importSessions(): Promise<void> {
    const { id, workspace } = project();
    const folder = path.join(resolveUserFolder(host.env), '.codeagent', 'sessions');
    if (importedFor === id || !existsSync(folder)) return;
    const { importCodeagentSessions } = await import('../imports/codeagent-sessions.ts');
    importedFor = id;
    for (const text of importCodeagentSessions(folder, { id, root: workspace.root }, store))
      events.emit('app/notice', { level: 'warning', text });
  }

  return {
    async 'sessions/list'({ query }) {
      await importSessions();
      return project().sessions.list(query);
    },
    async 'sessions/create'({ worktree }) {
      const { id, sessions, settings } = project();
      const { entry, model } = await chooseModel(settings(), host);
      const { id: sessionId } = store.sessions.create(id, { title: UNTITLED, provider: entry.name, model });
      try {
        if (worktree) await (await import('../worktrees/lifecycle.ts')).createWorktree(host, sessionId);
      } catch (error) {
        store.sessions.delete(sessionId);
        throw error;
      }
      return sessions.announce(sessionId);
    },
    'sessions/open': ({ sessionId }) => ({
      session: project().sessions.get(sessionId),
      ...readPage(sessionId),
      ...project().sessions.readLive(sessionId),
      eventNumber: events.number,
    }),
    'sessions/earlier': ({ sessionId, beforeId }) => readPage(sessionId, beforeId),
    'sessions/rename'({ sessionId, title }) {
      store.sessions.update(project().sessions.get(sessionId).id, { title });
      project().sessions.announce(sessionId);
    },
    async 'sessions/delete'({ sessionId }) {
      const { sessions } = project();
      await sessions.stop(sessions.get(sessionId).id);
      if (store.worktrees.get(sessionId))
        await (await import('../worktrees/lifecycle.ts')).removeWorktree(host, sessionId);
      if (!store.sessions.claim(sessionId))
        throw new LatheError('This session is running in another Lathe window or terminal.');
      store.sessions.delete(sessionId);
      events.emit('sessions/deleted', { sessionId });
    },
    'sessions/send'({ sessionId, text, attachments }) {
      // One that is not stored would fail every later request of the session.
      for (const { hash } of attachments ?? []) store.blobs.get(hash);
      project().sessions.send(sessionId, text.toWellFormed(), attachments);
    },
    'sessions/compact': ({ sessionId, focus }) => project().sessions.compact(sessionId, focus),
    async 'sessions/usage'({ sessionId }) {
      const profile = await readProfile(host.settings(), host);
      const conversation = openConversation(store.messages, project().sessions.get(sessionId).id);
      const context = measureContext(conversation, store.sessions.getPreamble(sessionId), profile);
      return { context, ...store.spending.read(sessionId) };
    },
    'sessions/stop': ({ sessionId }) => project().sessions.stop(sessionId),
  };
}
