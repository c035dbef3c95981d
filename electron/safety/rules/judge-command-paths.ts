/** Path rules, applied to the files that a command's arguments and redirects name. */
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { isInside } from '../../files/workspace.ts';
import type { Folders, Redirect, Script, SimpleCommand } from '../shell/parse-script.ts';
import { listWrittenWords, opensNoFiles } from '../shell/programs.ts';
import { listNameCandidates, listWordPaths } from '../shell/word-paths.ts';
import type { Word } from '../shell/words.ts';
import {
  findPathRule,
  judgeOrdinaryWrite,
  judgeRead,
  prepareWriteCheck,
  type WriteCheck,
} from './judge-paths.ts';
import { listTempFolders, toRealPaths } from './places.ts';
import { isUnder, type Policy } from './policy.ts';
import type { Finding } from './ruling.ts';

export interface CommandScene {
  policy: Policy;
  isSandboxed: boolean;
  /** A rule allows any command, or exactly this one, so its redirects need no rule of their own. */
  allowsAll: boolean;
}

const DEVICES = /^\/dev\/(null|stdin|stdout|stderr|zero|u?random|fd\/[012])$/;
const NETWORK = /^\/dev\/(tcp|udp)\//;

function judgeReadWord(word: Word, folders: Folders, { policy, isSandboxed }: CommandScene): Finding[] {
  if (DEVICES.test(word.value)) return [];
  const spelt = NETWORK.test(word.value) ? undefined : listWordPaths(word, folders);
  if (!spelt) return [{ verdict: 'ask', reason: `Reads ${word.value}, which is only known when it runs` }];
  const present = spelt.filter((file) => existsSync(file));
  const findings = [
    ...present.flatMap((file) => findPathRule(policy.readDenials, path.resolve(file), policy) ?? []),
    ...toRealPaths(present).map((file) => judgeRead(file, { name: 'read_file' }, policy)),
  ];
  // `grep name *` is not after the hidden file, and the sandbox keeps that from it.
  const isForgiven = (finding: Finding): boolean => finding.verdict === 'deny' && word.isGlob && isSandboxed;
  return findings.filter((finding) => finding.verdict !== 'allow' && !isForgiven(finding));
}

/** Any argument may be a file, so each that names one which exists is judged as read. */
export function judgeCommandReads({ words, folders }: SimpleCommand, scene: CommandScene): Finding[] {
  if (words.length === 0 || opensNoFiles(words)) return [];
  const here = { value: '.', isKnown: true, isGuessed: false, isGlob: false };
  const named = words.slice(1).flatMap(listNameCandidates);
  return [here, ...named].flatMap((word) => judgeReadWord(word, folders, scene));
}

/** A folder that was in temp before Lathe started is some other program's, or the user's. */
function isScratch(file: string, word: Word, { env, workspace, userFolder }: Policy): boolean {
  const temp = listTempFolders(env).findLast((folder) => isInside(folder, file));
  if (!temp || !path.isAbsolute(word.value)) return false;
  const top = path.join(temp, path.relative(temp, file).split(path.sep)[0] ?? '');
  if (top === temp) return true;
  if ([workspace.root, userFolder].some((folder) => isUnder([top], folder))) return false;
  const stats = statSync(top, { throwIfNoEntry: false });
  return !stats?.isDirectory() || stats.birthtimeMs >= performance.timeOrigin;
}

interface Target extends Pick<Redirect, 'target' | 'folders'> {
  isRedirect: boolean;
}

function judgeTarget(
  { target, folders, isRedirect }: Target,
  check: WriteCheck,
  scene: CommandScene,
): Finding[] {
  const { policy, isSandboxed, allowsAll } = scene;
  const spelt = listWordPaths(target, folders);
  const reason = `Writes to ${target.value}, which is only known when it runs`;
  const doubt: Finding[] =
    spelt && target.isKnown
      ? []
      : [{ verdict: isSandboxed ? 'ask' : 'insist', reason, remedy: 'Spell the path out' }];
  const findings = toRealPaths(spelt ?? []).flatMap((file): Finding | Finding[] => {
    const objection = check(file);
    if (objection?.isOutside && isSandboxed && isScratch(file, target, policy))
      return { verdict: 'ask', reason: `Writes to the temporary ${file}` };
    if (objection) return objection;
    return isRedirect && !allowsAll ? judgeOrdinaryWrite(file, { name: 'write_file' }, policy) : [];
  });
  return [...doubt, ...findings];
}

export async function judgeCommandWrites(
  { commands, redirects }: Script,
  scene: CommandScene,
): Promise<{ findings: Finding[]; isWriting: boolean; needsOutside: boolean }> {
  const reads = redirects
    .filter((redirect) => redirect.kind === 'read')
    .flatMap(({ target, folders }) => judgeReadWord(target, folders, scene));
  const targets: Target[] = [
    ...redirects
      .filter(({ kind }) => kind === 'write')
      .map((redirect) => ({ ...redirect, isRedirect: true })),
    ...commands.flatMap(({ words, folders }) =>
      listWrittenWords(words).map((target) => ({ target, folders, isRedirect: false })),
    ),
  ].filter(({ target }) => !DEVICES.test(target.value));
  if (targets.length === 0) return { findings: reads, isWriting: false, needsOutside: false };

  const check = await prepareWriteCheck(scene.policy);
  const writes = targets.flatMap((target) => judgeTarget(target, check, scene));
  const needsOutside = writes.some((finding) => finding.verdict === 'insist');
  return { findings: [...reads, ...writes], isWriting: true, needsOutside };
}
