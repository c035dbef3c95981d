import { plural } from '../../shared/text.ts';
import type { EventLog } from './events.ts';
import type { Project } from './services.ts';

/** In Review after, ends each turn that changed something with a notice that offers its changes as one. */
export function offerTurnReviews(project: Project, events: EventLog): void {
  const turns = new Map<string, Map<string, string[]>>();
  project.onClose(
    events.subscribe(({ name, payload }) => {
      if (name === 'changes/changed') {
        const { id, sessionId, undone, files } = payload.change;
        if (!sessionId || project.sessions.readLive(sessionId).activity.status === 'idle') return;
        const turn = turns.get(sessionId) ?? new Map<string, string[]>();
        turns.set(sessionId, turn);
        if (undone) turn.delete(id);
        else
          turn.set(
            id,
            files.map((file) => file.path),
          );
      } else if (name === 'sessions/turn-ended') {
        const turn = turns.get(payload.sessionId);
        turns.delete(payload.sessionId);
        if (!turn?.size || project.mode(payload.sessionId) !== 'review') return;
        const text = `This turn changed ${plural(new Set([...turn.values()].flat()).size, 'file')}.`;
        project.sessions.notify(payload.sessionId, { level: 'info', text, reviews: [...turn.keys()] });
      }
    }),
  );
}
