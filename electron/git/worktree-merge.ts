/** Works out what bringing a worktree's files into another checkout would do. Neither is changed. */
import { lstatSync, readlinkSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describeError, errorCode, LatheError } from '../../shared/errors.ts';
import type { FileChange } from '../contracts/change-set.ts';
import { readBytes } from '../files/read.ts';
import { resolveRealPath } from '../files/workspace.ts';
import { writeWorkTree } from './own-index.ts';
import { splitAtNul } from './repository.ts';
import { readGit, requireOutput } from './run.ts';
import { FileMode } from './trees.ts';

const ABSENT = '000000';
/** git merge-file exits with its count of conflicts, up to this, and higher when it cannot merge. */
const MAX_CONFLICTS = 127;

export interface MergePlan {
  /** The worktree's files, committed or not, as a git tree. */
  tree: string;
  files: FileChange[];
  /** `marked` is the file with conflict markers, where there can be such a thing. */
  conflicts: { path: string; reason: string; marked?: FileChange }[];
}

interface Sides {
  worktree: string;
  /** The top of the checkout that receives the work. */
  target: string;
  /** The commit or tree that both have in common. */
  base: string;
  scratch: string;
}

async function mergeLines(scratch: string, sides: Buffer[]): Promise<{ bytes?: Buffer; isClean: boolean }> {
  const names = ['project', 'base', 'worktree'];
  for (const [index, name] of names.entries()) await writeFile(path.join(scratch, name), sides[index] ?? '');
  const { code, stdout } = await readGit(scratch, ['merge-file', '--stdout', ...names]);
  return { bytes: code >= 0 && code <= MAX_CONFLICTS ? stdout : undefined, isClean: code === 0 };
}

function describeSpecial(file: string): string {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  return stats?.isSymbolicLink() ? `link to ${readlinkSync(file)}` : stats ? `other ${file}` : 'absent';
}

const isSame = (a: Buffer | null, b: Buffer | null): boolean => (a && b ? a.equals(b) : a === b);

/** A folder in a file's place means that the file is gone. */
const readSide = (file: string): Promise<Buffer | null> =>
  readBytes(file).catch((error: unknown) => (errorCode(error) === 'folder' ? null : Promise.reject(error)));

/** For files too large to read. */
async function haveSameBytes(folder: string, files: string[]): Promise<boolean> {
  const { code, stdout } = await readGit(folder, ['hash-object', '--no-filters', '--', ...files]);
  return code === 0 && new Set(stdout.toString().trim().split('\n')).size === 1;
}

/** A change set carries bytes, and leaves the mode of a file that exists as it is. */
function findModeConflict(file: string, [oldMode, newMode]: string[]): MergePlan['conflicts'] {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats || oldMode === newMode || oldMode === ABSENT || newMode === ABSENT) return [];
  if (Boolean(stats.mode & 0o100) === (newMode === FileMode.executable)) return [];
  return [
    {
      path: file,
      reason: `Its mode changed. Run chmod ${newMode === FileMode.executable ? '+x' : '-x'} on it.`,
    },
  ];
}

async function readBase(name: string, { worktree, base }: Sides): Promise<Buffer> {
  const result = await readGit(worktree, ['cat-file', '--filters', `${base}:${name}`]);
  requireOutput(result);
  return result.stdout;
}

/** Throws the reason when the file has to be merged by hand. */
async function planFile(plan: MergePlan, name: string, modes: string[], sides: Sides): Promise<void> {
  const [file, source] = [path.join(sides.target, name), path.join(sides.worktree, name)];
  if (modes.includes(FileMode.link) || modes.includes(FileMode.submodule) || resolveRealPath(file) !== file) {
    if (describeSpecial(file) === describeSpecial(source)) return;
    throw new LatheError('A link or a submodule has to be merged by hand.');
  }
  plan.conflicts.push(...findModeConflict(file, modes));
  const [before, theirs] = await Promise.all([readSide(file), readSide(source)]);
  if (isSame(before, theirs)) return;
  const base = modes[0] === ABSENT ? null : await readBase(name, sides);
  // As when the worktree only stopped tracking it.
  if (isSame(theirs, base)) return;
  if (isSame(before, base))
    return void plan.files.push({
      path: file,
      before,
      after: theirs,
      ...(modes[1] === FileMode.executable && { mode: 0o755 }),
    });
  if (!before || !theirs) throw new LatheError('One side deleted it, and the other changed it.');
  const { bytes: after, isClean } = await mergeLines(sides.scratch, [
    before,
    base ?? Buffer.alloc(0),
    theirs,
  ]);
  if (!after) throw new LatheError('Both sides changed it, and it is not text.');
  const merged = { path: file, before, after };
  if (!isClean)
    plan.conflicts.push({ path: file, reason: 'Both sides changed the same lines.', marked: merged });
  else if (!after.equals(before)) plan.files.push(merged);
}

export async function planMerge(given: Omit<Sides, 'scratch'>): Promise<MergePlan> {
  const sides = { ...given, scratch: await mkdtemp(path.join(tmpdir(), 'lathe-merge-')) };
  try {
    const plan: MergePlan = {
      tree: await writeWorkTree(sides.worktree, {}, readGit),
      files: [],
      conflicts: [],
    };
    const args = ['diff-tree', '-r', '-z', '--raw', '--no-renames', sides.base, plan.tree];
    const records = splitAtNul(requireOutput(await readGit(sides.worktree, args)));
    for (let index = 0; index < records.length; index += 2) {
      const [header = '', name = ''] = records.slice(index, index + 2);
      await planFile(plan, name, header.slice(1).split(' ').slice(0, 2), sides).catch(
        async (error: unknown) => {
          const file = path.join(sides.target, name);
          if (errorCode(error) !== 'too-large' || !(await haveSameBytes(sides.worktree, [name, file])))
            plan.conflicts.push({ path: file, reason: describeError(error) });
        },
      );
    }
    return plan;
  } finally {
    await rm(sides.scratch, { recursive: true, force: true });
  }
}
