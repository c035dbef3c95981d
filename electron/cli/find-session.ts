import { LatheError } from '../../shared/errors.ts';
import type { Client } from '../../shared/protocol/index.ts';
import type { SessionInfo } from '../../shared/protocol/sessions.ts';

/** `reference` is an id, the start of one, or `last`. */
export async function findSession(client: Client, reference: string): Promise<SessionInfo> {
  const sessions = await client.call('sessions/list', {});
  const [session, another] =
    reference === 'last' ? sessions.slice(0, 1) : sessions.filter(({ id }) => id.startsWith(reference));
  if (another) throw new LatheError(`More than one session starts with "${reference}". Give more of its id.`);
  if (session) return session;
  throw new LatheError(
    reference === 'last'
      ? 'This project has no session yet.'
      : `This project has no session "${reference}". \`lathe sessions\` lists them.`,
  );
}
