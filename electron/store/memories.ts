import type {
  Memory,
  MemoryDraft,
  MemoryKey,
  MemoryKind,
  MemoryScope,
} from '../../shared/protocol/memory.ts';
import { toIndexedWords, toPhrases } from './search-words.ts';
import type { Database } from './sqlite.ts';

/** The owner of the memories that every project sees. The owner of the others is a project's id. */
const USER = '';
/** A word in the title, category or tags counts for this many in the body. */
const HEADING_WEIGHT = 4;

export interface MemoryQuery {
  query?: string;
  kind?: MemoryKind;
  scope?: MemoryScope;
  category?: string;
  tag?: string;
}

/** One project's memories together with the user's. */
export interface Memories {
  /** Without a scope, the project's is found before the user's. */
  get(key: Omit<MemoryKey, 'scope'> & { scope?: MemoryScope }): Memory | undefined;
  /** Replaces any with the same key, keeping its date of creation and its count of reads. */
  save(draft: MemoryDraft, dates?: { createdAt: number; updatedAt: number }): Memory;
  delete(key: MemoryKey): void;
  countRead(key: MemoryKey): void;
  /** The best matches first, or with no query the latest. */
  search(query: MemoryQuery): Memory[];
  /** Those that bear on a request in plain words, the best first. Stricter than `search`. */
  findRelevant(request: string): Memory[];
}

type Row = Omit<Memory, 'scope' | 'details' | 'tags'> & { owner: string; details: string; tags: string };

const COLUMNS = `owner, kind, id, title, category, content, details, tags, reads,
  created_at AS createdAt, updated_at AS updatedAt`;
const KEY = 'owner = @owner AND kind = @kind AND id = @id';

function toMemory({ owner, details, tags, ...rest }: Row): Memory {
  return {
    ...rest,
    scope: owner === USER ? 'user' : 'project',
    details: JSON.parse(details) as Memory['details'],
    tags: JSON.parse(tags) as string[],
  };
}

const identify = ({ scope, kind, id }: MemoryKey): string => `${scope} ${kind} ${id}`;
const isSame = (a: string, b: string): boolean => a.toLowerCase() === b.trim().toLowerCase();

function passesFilters(memory: Memory, { kind, scope, category, tag }: MemoryQuery): boolean {
  return (
    (!kind || memory.kind === kind) &&
    (!scope || memory.scope === scope) &&
    (!category || isSame(memory.category, category)) &&
    (!tag || memory.tags.some((own) => isSame(own, tag)))
  );
}

export function openMemories(database: Database, projectId: string, onChange: () => void): Memories {
  const toKey = ({ scope, kind, id }: MemoryKey): object => ({
    owner: scope === 'user' ? USER : projectId,
    kind,
    id,
  });
  const select = (rest: string, values: object): Memory[] =>
    database.prepare<object, Row>(`SELECT ${COLUMNS} FROM ${rest}`).all(values).map(toMemory);
  const find = (key: MemoryKey): Memory | undefined => select(`memories WHERE ${KEY}`, toKey(key))[0];
  const remove = (key: MemoryKey): unknown =>
    database.prepare(`DELETE FROM memories WHERE ${KEY}`).run(toKey(key));

  const match = (expression: string): Memory[] =>
    expression === ''
      ? []
      : select(
          `memory_words JOIN memories ON number = memory_words.rowid
           WHERE memory_words MATCH @expression AND owner IN (@projectId, '')
           ORDER BY bm25(memory_words, ${HEADING_WEIGHT}, 1), updated_at DESC`,
          { expression, projectId },
        );
  const contain = (text: string): Memory[] =>
    select(
      `memories WHERE owner IN (@projectId, '') AND instr(heading_words || ' ' || body_words, @words)
       ORDER BY updated_at DESC, number DESC`,
      { projectId, words: toIndexedWords(text) },
    );

  const replace = database.transaction(
    (draft: MemoryDraft, dates?: { createdAt: number; updatedAt: number }) => {
      const now = Date.now();
      const { reads = 0, createdAt = now } = find(draft) ?? {};
      const memory: Memory = { ...draft, reads, createdAt, updatedAt: now, ...dates };
      remove(draft);
      database
        .prepare(
          `INSERT INTO memories (owner, kind, id, title, category, content, details, tags, reads, created_at, updated_at,
           heading_words, body_words)
         VALUES (@owner, @kind, @id, @title, @category, @content, @details, @tags, @reads, @createdAt, @updatedAt,
           @heading, @body)`,
        )
        .run({
          ...memory,
          ...toKey(draft),
          details: JSON.stringify(draft.details),
          tags: JSON.stringify(draft.tags),
          heading: toIndexedWords(
            [...new Set([draft.title, draft.id]), draft.category, ...draft.tags].join(' '),
          ),
          body: toIndexedWords([draft.content, ...Object.values(draft.details)].join(' ')),
        });
      return memory;
    },
  );

  return {
    get: ({ scope, ...key }) =>
      scope
        ? find({ ...key, scope })
        : (find({ ...key, scope: 'project' }) ?? find({ ...key, scope: 'user' })),
    save(draft, dates) {
      const memory = replace.immediate(draft, dates);
      onChange();
      return memory;
    },
    delete(key) {
      remove(key);
      onChange();
    },
    countRead(key) {
      database.prepare(`UPDATE memories SET reads = reads + 1 WHERE ${KEY}`).run(toKey(key));
    },
    search({ query = '', ...filters }) {
      const passes = (memory: Memory): boolean => passesFilters(memory, filters);
      const withEveryWord = match(toPhrases(query, { skipCommon: false }).join(' AND '));
      const found = [...withEveryWord, ...contain(query)].filter(passes);
      if (found.length > 0) return [...new Map(found.map((memory) => [identify(memory), memory])).values()];
      return match(toPhrases(query, { skipCommon: true }).join(' OR ')).filter(passes);
    },
    findRelevant(request) {
      const phrases = toPhrases(request, { skipCommon: true });
      const candidates = match(phrases.join(' OR ')).filter((memory) => memory.kind !== 'scratchpad');
      if (candidates.length === 0) return [];
      // One word in common with the body of a memory is too often chance, unless the request has few.
      const hits = phrases
        .flatMap((phrase) => [...match(phrase), ...match(`heading_words: ${phrase}`)])
        .map(identify);
      const needed = phrases.length > 2 ? 2 : 1;
      return candidates.filter((memory) => hits.filter((hit) => hit === identify(memory)).length >= needed);
    },
  };
}
