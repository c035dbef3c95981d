// Asks OSV which advisories affect which versions: https://google.github.io/osv.dev/api/
import { createHash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { describeError } from '../../../shared/errors.ts';
import { writeFileSafely } from '../../files/write.ts';

const BATCH_SIZE = 1000;
const MAX_PAGES = 50;
const PARALLEL_REQUESTS = 8;
const FRESH_MILLISECONDS = 6 * 60 * 60 * 1000;

const listed = z.object({ id: z.string(), modified: z.string().default('') });
const batchReply = z.object({
  results: z.array(z.object({ vulns: z.array(listed).default([]), next_page_token: z.string().optional() })),
});
const ratings = z.array(z.object({ score: z.string() })).default([]);
const advisory = listed.extend({
  summary: z.string().optional(),
  details: z
    .string()
    .transform((text) => text.slice(0, 300))
    .optional(),
  withdrawn: z.string().optional(),
  aliases: z.array(z.string()).default([]),
  severity: ratings,
  database_specific: z.object({ severity: z.string().nullish().catch(undefined) }).optional(),
  affected: z
    .array(
      z.object({
        package: z.object({ name: z.string() }).optional(),
        ranges: z
          .array(z.object({ type: z.string(), events: z.array(z.object({ fixed: z.string().optional() })) }))
          .default([]),
      }),
    )
    .default([]),
});
const cacheFile = z.object({
  answers: z.record(z.string(), z.object({ time: z.number(), vulns: z.array(listed) })),
  advisories: z.record(z.string(), advisory),
});

export type Advisory = z.output<typeof advisory>;
type Cache = z.output<typeof cacheFile>;

export interface Query {
  ecosystem: string;
  name: string;
  version: string;
}

export interface Osv {
  url: string;
  cacheFolder: string;
  /** A POST when there is a body. */
  send(
    this: void,
    url: string,
    body: string | undefined,
    signal: AbortSignal,
  ): Promise<{ status: number; text: string }>;
}

export interface OsvAnswers {
  /** For each query in turn; undefined where OSV could not be asked. */
  advisories: (Advisory[] | undefined)[];
  failure?: string;
  isCached: boolean;
}

const keyOf = ({ ecosystem, name, version }: Query): string => `${ecosystem} ${name} ${version}`;

async function request(osv: Osv, route: string, signal: AbortSignal, body?: object): Promise<unknown> {
  const { status, text } = await osv.send(
    `${osv.url.replace(/\/+$/, '')}/v1/${route}`,
    body && JSON.stringify(body),
    signal,
  );
  if (status !== 200) throw new Error(`it answered with HTTP ${status}`);
  return JSON.parse(text);
}

/** Each query has pages of its own, and its answer is stored only once the last has come. */
async function askBatch(osv: Osv, queries: Query[], cache: Cache, signal: AbortSignal): Promise<void> {
  let open = queries.map((query) => ({
    query,
    token: undefined as string | undefined,
    vulns: [] as z.output<typeof listed>[],
  }));
  for (let page = 0; open.length > 0; page++) {
    if (page === MAX_PAGES) throw new Error(`it sent more than ${MAX_PAGES} pages`);
    const body = {
      queries: open.map(({ query: { name, ecosystem, version }, token }) => ({
        package: { name, ecosystem },
        version,
        page_token: token,
      })),
    };
    const { results } = batchReply.parse(await request(osv, 'querybatch', signal, body));
    if (results.length !== open.length) throw new Error('it did not answer every query');
    open = open.map(({ query, vulns }, index) => ({
      query,
      token: results[index]?.next_page_token,
      vulns: [...vulns, ...(results[index]?.vulns ?? [])],
    }));
    for (const { query, vulns, token } of open)
      if (!token) cache.answers[keyOf(query)] = { time: Date.now(), vulns };
    open = open.filter(({ token }) => token);
  }
}

async function readCache(file: string): Promise<Cache> {
  const cache = await readFile(file, 'utf8')
    .then((text) => cacheFile.parse(JSON.parse(text)))
    .catch((): Cache => ({ answers: {}, advisories: {} }));
  const answers = Object.entries(cache.answers).filter(
    ([, { time }]) => Date.now() - time < FRESH_MILLISECONDS,
  );
  return { ...cache, answers: Object.fromEntries(answers) };
}

function describeFailure(error: unknown): string {
  if (error instanceof z.ZodError || error instanceof SyntaxError)
    return 'its answer was not in the documented format';
  return describeError(error instanceof Error && error.cause ? error.cause : error);
}

export async function askOsv(osv: Osv, queries: Query[], signal: AbortSignal): Promise<OsvAnswers> {
  const file = path.join(
    osv.cacheFolder,
    `osv-${createHash('sha256').update(osv.url).digest('hex').slice(0, 12)}.json`,
  );
  const cache = await readCache(file);
  let failure: string | undefined;
  const noteFailure = (error: unknown): void =>
    void (failure ??= signal.aborted ? 'the time ran out' : describeFailure(error));
  const unanswered = queries.filter((query) => !cache.answers[keyOf(query)]);
  for (let from = 0; from < unanswered.length && !failure; from += BATCH_SIZE) {
    await askBatch(osv, unanswered.slice(from, from + BATCH_SIZE), cache, signal).catch(noteFailure);
  }
  const found = new Map(
    queries
      .flatMap((query) => cache.answers[keyOf(query)]?.vulns ?? [])
      .map(({ id, modified }) => [id, modified]),
  );
  const outdated = [...found].filter(([id, modified]) => cache.advisories[id]?.modified !== modified);
  const isCached = queries.length > 0 && unanswered.length + outdated.length === 0;
  const fetchDetails = async (): Promise<void> => {
    for (let next; (next = outdated.pop());) {
      const [id, modified] = next;
      await request(osv, `vulns/${encodeURIComponent(id)}`, signal)
        .then((reply) => void (cache.advisories[id] = { ...advisory.parse(reply), modified }))
        .catch(noteFailure);
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, fetchDetails));
  if (!isCached) {
    // A cache that cannot be written costs only time.
    await mkdir(osv.cacheFolder, { recursive: true })
      .then(() => writeFileSafely(file, Buffer.from(JSON.stringify(cache))))
      .catch(() => {});
  }
  // An advisory whose details did not come still affects the package.
  const advisories = queries.map((query) =>
    cache.answers[keyOf(query)]?.vulns
      .map(({ id }) => cache.advisories[id] ?? advisory.parse({ id }))
      .filter(({ withdrawn }) => !withdrawn),
  );
  return { advisories, failure, isCached };
}
