/** Rewinds a session's files, its conversation or both, and takes a rewind back. */
import { LatheError } from '../../shared/errors.ts';
import type { ChangeInfo, TimelinePoint } from '../../shared/protocol/changes.ts';
import type { Params } from '../../shared/protocol/index.ts';
import { toInfo } from '../safety/changes/present.ts';
import type { HostServices } from './services.ts';
import { tellSession } from './take-back.ts';

export function listPoints({ store }: HostServices, sessionId: string): TimelinePoint[] {
  const changes = store.changes.listPlaces(sessionId);
  return store.rewinds.listRequests(sessionId).map((request, index, requests) => {
    const end = requests[index + 1]?.entryId ?? Infinity;
    const own = changes.filter(({ afterMessage }) => afterMessage >= request.entryId && afterMessage < end);
    return { ...request, changeIds: own.map(({ id }) => id) };
  });
}

function moveTimeline(
  { project, events }: HostServices,
  sessionId: string,
  work: () => Promise<ChangeInfo[]>,
): Promise<ChangeInfo[]> {
  return project().sessions.whileIdle(sessionId, () =>
    work().finally(() => events.emit('changes/rewound', { sessionId })),
  );
}

export function rewind(
  host: HostServices,
  { sessionId, entryId, files, conversation }: Params<'changes/rewind'>,
): Promise<ChangeInfo[]> {
  return moveTimeline(host, sessionId, async () => {
    const project = host.project();
    const points = listPoints(host, sessionId).filter((point) => point.entryId >= entryId);
    if (points[0]?.entryId !== entryId) throw new LatheError('That message is not in this session.');
    const changes = project.changes.find(points.flatMap((point) => point.changeIds));
    const undone = files ? await project.changes.setUndone(changes, true) : [];
    host.store.rewinds.add(
      sessionId,
      undone.map(({ id }) => id),
      conversation ? entryId : undefined,
    );
    if (!conversation) tellSession(project, undone, 'The files were rewound.', 'undid');
    if (!files) {
      const kept = changes.map((change) => toInfo(change, project.workspace));
      tellSession(
        project,
        kept,
        'The conversation was rewound, and the files were left as they are.',
        'rewound this conversation, but kept',
      );
    }
    return undone;
  });
}

export function redoRewind(host: HostServices, sessionId: string): Promise<ChangeInfo[]> {
  return moveTimeline(host, sessionId, async () => {
    const project = host.project();
    const last = host.store.rewinds.findOpen(sessionId);
    if (!last)
      throw new LatheError(
        'There is no rewind to take back: none was made, or the conversation has gone on since.',
      );
    const redone = await project.changes.setUndone(
      project.changes.find(last.changeIds).filter((change) => change.undone),
      false,
    );
    host.store.rewinds.remove(last, sessionId);
    tellSession(project, redone, 'The rewind was taken back.', 'restored');
    return redone;
  });
}
