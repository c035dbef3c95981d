/** Imports Code Hacker's `.agent-memory/` folder, which is only ever read. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { describeError } from '../../../shared/errors.ts';
import { splitTags } from '../../../shared/memory-text.ts';
import type { MemoryDraft } from '../../../shared/protocol/memory.ts';
import { readJsonFile } from '../../config/json-file.ts';
import { hashBytes } from '../../files/read.ts';
import { decodeText } from '../../files/text.ts';
import { resolveRealPath } from '../../files/workspace.ts';
import type { Memories } from '../../store/memories.ts';
import type { Store } from '../../store/store.ts';
import { keepFilled } from '../../tools/memory/arguments.ts';
import { toScratchpad } from '../../tools/memory/scratchpad.ts';

const text = z.string().default('');
const common = {
  tags: z
    .union([z.string(), z.array(z.string())])
    .default('')
    .transform(splitTags),
  created_at: text,
  updated_at: text,
};
const memoryFile = z.object({ key: z.string().min(1), content: z.string(), category: text, ...common });
const experienceFile = z.object({
  title: z.string().min(1),
  problem: text,
  key_turns: text,
  resolution: text,
  pattern: text,
  ...common,
});
const workspaceFile = z.object({
  projects: z
    .record(z.string(), z.object({ path: z.string().min(1), description: text, role: text }))
    .default({}),
});

interface Destination {
  store: Store;
  memories: Memories;
  projectId: string;
  root: string;
}

/** Its times are local, as `2026-03-14 09:26:53`. */
const readTime = (time: string): number | undefined => Date.parse(time.replace(' ', 'T')) || undefined;

/** What was saved in Lathe since the file was last written stays. */
function saveUnlessOlder(
  memories: Memories,
  draft: MemoryDraft,
  times: { created_at: string; updated_at: string },
): void {
  const written = readTime(times.updated_at) ?? readTime(times.created_at);
  if ((memories.get(draft)?.updatedAt ?? -1) >= (written ?? 0)) return;
  const updatedAt = written ?? Date.now();
  memories.save(draft, { createdAt: readTime(times.created_at) ?? updatedAt, updatedAt });
}

function importFile(name: string, file: string, { store, memories, projectId, root }: Destination): void {
  if (name === 'workspace.json') {
    for (const [alias, entry] of Object.entries(readJsonFile([file], workspaceFile)?.value.projects ?? {})) {
      store.projects.addRoot(projectId, {
        ...entry,
        alias,
        path: resolveRealPath(path.resolve(root, entry.path)),
      });
    }
  } else if (name === '_scratchpad.md') {
    saveUnlessOlder(memories, toScratchpad('default', decodeText(readFileSync(file)).text), {
      created_at: '',
      updated_at: '',
    });
  } else if (name.startsWith('qa_experiments/')) {
    const entry = readJsonFile([file], experienceFile)?.value;
    if (!entry) return;
    const { title, resolution: content, problem, key_turns, pattern, tags } = entry;
    const details = keepFilled({ problem, key_turns, pattern });
    saveUnlessOlder(
      memories,
      { scope: 'project', kind: 'experience', id: title, title, category: '', content, details, tags },
      entry,
    );
  } else {
    const entry = readJsonFile([file], memoryFile)?.value;
    if (!entry) return;
    const { key: id, content, tags } = entry;
    const category = entry.category || 'general';
    saveUnlessOlder(
      memories,
      { scope: 'project', kind: 'memory', id, title: id, category, content, details: {}, tags },
      entry,
    );
  }
}

function listFiles(folder: string): string[] {
  const list = (below: string): string[] =>
    existsSync(path.join(folder, below))
      ? readdirSync(path.join(folder, below)).map((name) => below + name)
      : [];
  return [...list(''), ...list('qa_experiments/')].filter(
    (name) => name.endsWith('.json') || name === '_scratchpad.md',
  );
}

/** Each version of a file is imported once. Returns the faults. */
export function importAgentMemory(folder: string, destination: Destination): string[] {
  const { store, projectId } = destination;
  return listFiles(folder).flatMap((name) => {
    try {
      const file = path.join(folder, name);
      const version = hashBytes(readFileSync(file));
      store.imports.once({ projectId, name, version }, () => importFile(name, file, destination));
      return [];
    } catch (error) {
      return [`.agent-memory/${name} was not imported. ${describeError(error)}`];
    }
  });
}
