/**
 * Project trust. A project's own files can run code, allow commands or redirect keys, so they do nothing until
 * the user has seen them, and again after they change. What was trusted is recorded outside the project.
 */
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { describeError, LatheError } from '../../shared/errors.ts';
import { hashBytes } from '../files/read.ts';
import { writeFileSafely } from '../files/write.ts';
import { readJsonFile } from './json-file.ts';

const twins = (name: string): string[] => [`.lathe/${name}`, `.codeagent/${name}`];

/**
 * Every file and folder of a project that needs trust. Each kind is trusted as a whole. The gate and the
 * sandbox keep the agent from changing any of them unasked.
 */
export const TRUSTED_PATHS = {
  settings: twins('config.json'),
  permissions: twins('permissions.json'),
  hooks: [...twins('hooks.json'), ...twins('hooks')],
  mcp: ['.lathe/mcp.json', '.mcp.json'],
  skills: [...twins('skills'), '.claude/skills', '.agents/skills'],
  subagents: ['.lathe/agents', '.claude/agents', '.lathe/subagents.yaml', 'subagents.yaml'],
  plugins: ['.lathe/plugins'],
  security: ['.lathe/security.yaml', '.lathe/policy.json'],
  memory: ['.agent-memory'],
} satisfies Record<string, string[]>;

export type TrustKind = keyof typeof TRUSTED_PATHS;
export const TRUST_KINDS = Object.keys(TRUSTED_PATHS) as TrustKind[];

const MAX_ENTRIES = 5000;
const MAX_BYTES = 32 * 1024 * 1024;

/** The hash of each file, by its path in the project. */
export type Fingerprint = Record<string, string>;

const recordSchema = z.object({
  trustedAt: z.number(),
  kinds: z.record(z.string(), z.record(z.string(), z.string())),
});
type TrustRecord = z.output<typeof recordSchema>;

/** Where the user's own choices about one project are kept. */
export function projectHome(home: string, root: string): string {
  return path.join(home, 'projects', hashBytes(Buffer.from(root)).slice(0, 16));
}

const recordFile = (home: string, root: string): string => path.join(projectHome(home, root), 'trust.json');

/** A record that cannot be read trusts nothing, and trusting again replaces it. */
export function readTrustRecord(home: string, root: string): TrustRecord | undefined {
  try {
    return readJsonFile([recordFile(home, root)], recordSchema)?.value;
  } catch {
    return undefined;
  }
}

/** Links are followed, since what they lead to is what would be used. Throws past its limits. */
export function takeFingerprint(root: string, kind: TrustKind): Fingerprint {
  const files: Fingerprint = {};
  let entries = 0;
  let bytes = 0;
  function visit(name: string, ancestors: readonly string[]): void {
    const file = path.join(root, name);
    if (!existsSync(file)) return;
    const stats = statSync(file);
    if (stats.isFile()) bytes += stats.size;
    if (++entries > MAX_ENTRIES || bytes > MAX_BYTES) {
      throw new LatheError(`There are over ${MAX_ENTRIES} files, or 32 MB, to trust by ${name}.`);
    }
    if (stats.isFile()) files[name] = hashBytes(readFileSync(file));
    if (!stats.isDirectory()) return;
    const real = realpathSync.native(file);
    if (ancestors.includes(real)) return;
    for (const child of readdirSync(file).sort()) visit(`${name}/${child}`, [...ancestors, real]);
  }
  try {
    for (const name of TRUSTED_PATHS[kind]) visit(name, []);
    return files;
  } catch (cause) {
    throw new LatheError(`The project's ${kind} cannot be trusted. ${describeError(cause)}`, { cause });
  }
}

/** The files that are new, altered or gone since `trusted`. */
export function listDifferences(current: Fingerprint, trusted: Fingerprint = {}): string[] {
  return Object.keys({ ...trusted, ...current }).filter((name) => current[name] !== trusted[name]);
}

/** Whether the project's files of this kind are as the user trusted them. Ask each time that they are read. */
export function isTrusted(home: string, root: string, kind: TrustKind): boolean {
  const trusted = readTrustRecord(home, root)?.kinds[kind];
  try {
    return trusted !== undefined && listDifferences(takeFingerprint(root, kind), trusted).length === 0;
  } catch {
    return false;
  }
}

/** Whether the user has trusted the project. Saving a setting records that file alone, and is no such thing. */
export function isProjectTrusted(home: string, root: string): boolean {
  return Object.keys(readTrustRecord(home, root)?.kinds ?? {}).some((kind) => kind !== 'settings');
}

export function recordTrust(home: string, root: string, kinds: Record<string, Fingerprint>): void {
  const record = { root, trustedAt: Date.now(), kinds: { ...readTrustRecord(home, root)?.kinds, ...kinds } };
  mkdirSync(projectHome(home, root), { recursive: true, mode: 0o700 });
  writeFileSafely(recordFile(home, root), Buffer.from(JSON.stringify(record, null, 2)), 0o600);
}

export function revokeTrust(home: string, root: string): void {
  rmSync(recordFile(home, root), { force: true });
}

/** For a change that the user makes through Lathe: settings that were trusted, or absent, are trusted after it. */
export function keepSettingsTrusted(home: string, root: string, write: () => void): void {
  const print = (): Fingerprint => takeFingerprint(root, 'settings');
  const isKept = isTrusted(home, root, 'settings') || Object.keys(print()).length === 0;
  write();
  if (isKept) recordTrust(home, root, { settings: print() });
}
