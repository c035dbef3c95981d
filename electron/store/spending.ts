import type { Spending } from '../../shared/protocol/sessions.ts';
import type { Usage } from '../../shared/transcript.ts';
import { countTokens } from '../../shared/usage.ts';
import type { Database } from './sqlite.ts';

/** What each turn of a session used, with its summaries and subagents. */
export interface SpendingTable {
  /** Later additions count towards a new turn. */
  startTurn(sessionId: string): void;
  add(sessionId: string, usage: Usage): void;
  read(sessionId: string): { turn: Spending; session: Spending };
}

type Row = Omit<Spending, 'cost'> & { cost: number | null };

export function openSpendingTable(database: Database): SpendingTable {
  const LATEST = '(SELECT max(id) FROM spending WHERE session_id = @sessionId)';
  const prepareSum = (condition: string): ((sessionId: string) => Spending) => {
    const select = database.prepare<object, Row>(
      `SELECT total(input) AS inputTokens, total(output) AS outputTokens, total(cache_read) AS cacheReadTokens,
         total(cache_write) AS cacheWriteTokens, total(unpriced) AS unpricedTokens, sum(cost) AS cost
       FROM spending WHERE ${condition}`,
    );
    return (sessionId) => {
      const row = select.get({ sessionId }) as Row;
      return { ...row, cost: row.cost ?? undefined };
    };
  };
  const [sumTurn, sumSession] = [prepareSum(`id = ${LATEST}`), prepareSum('session_id = @sessionId')];
  const update = database.prepare(
    `UPDATE spending SET input = input + @inputTokens, output = output + @outputTokens,
       cache_read = cache_read + @cacheReadTokens, cache_write = cache_write + @cacheWriteTokens,
       unpriced = unpriced + @unpriced, cost = coalesce(cost + @cost, cost, @cost)
     WHERE id = ${LATEST}`,
  );

  return {
    startTurn(sessionId) {
      database.prepare('INSERT INTO spending (session_id) VALUES (?)').run(sessionId);
    },
    add(sessionId, usage) {
      update.run({
        ...usage,
        sessionId,
        cost: usage.cost,
        unpriced: usage.cost === undefined ? countTokens(usage) : 0,
      });
    },
    read: (sessionId) => ({ turn: sumTurn(sessionId), session: sumSession(sessionId) }),
  };
}
