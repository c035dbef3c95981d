import { z } from 'zod';
import { call } from './define.ts';

// Paths that these calls return are absolute. They also accept one relative to the project.

export interface FolderEntry {
  name: string;
  path: string;
  kind: 'file' | 'folder';
  ignored: boolean;
}

export interface OpenedFile {
  path: string;
  /** Line ends are `\n` and there is no BOM; saving puts the file's own back. */
  text: string;
  hash: string;
  encoding: string;
  lineEnding: 'LF' | 'CRLF';
}

export interface FoundFile {
  path: string;
  /** The path as tools and @-mentions spell it. */
  label: string;
}

export interface TextMatch extends FoundFile {
  line: number;
  /** In UTF-16 units, from 1. */
  column: number;
  preview: string;
  /** Where the matches lie in `preview`: start, and end exclusive. */
  ranges: [number, number][];
}

const file = z.object({ path: z.string().min(1) });

export const fileCalls = {
  'files/list': call(file).returns<FolderEntry[]>(),
  'files/read': call(file).returns<OpenedFile>(),
  /** Fails with the code `stale` unless the file still has `hash`. Without one it overwrites or creates. */
  'files/save': call(file.extend({ text: z.string(), hash: z.string().optional() })).returns<{
    hash: string;
  }>(),
  /** Fuzzy match on paths, best first. */
  'files/find': call(z.object({ query: z.string(), limit: z.int().min(1).max(500).default(50) })).returns<
    FoundFile[]
  >(),
  'files/search': call(
    z.object({
      query: z.string().min(1),
      regex: z.boolean().default(false),
      caseSensitive: z.boolean().default(false),
      wholeWord: z.boolean().default(false),
      glob: z.string().optional(),
    }),
  ).returns<{ matches: TextMatch[]; truncated: boolean }>(),
};

export interface FileEvents {
  /** Files or folders that were made, changed or removed on disk. Empty when too many did: refresh all. */
  'files/changed': { paths: string[] };
}
