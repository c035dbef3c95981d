/** What the policy says of reading or writing one real path. */
import path from 'node:path';
import type { PermissionRule } from '../../../shared/protocol/safety.ts';
import { spillFolder } from '../../shell/spill-file.ts';
import { foldCase } from './patterns.ts';
import { listSettingsPaths, SETTINGS_FOLDERS, toRealPaths } from './places.ts';
import { findRules, isPrivate, isUnder, type Policy, type Rule, type ToolNames } from './policy.ts';
import { citeRule, type Finding } from './ruling.ts';

const BY_HAND = 'Approve it in Lathe, or make the change yourself';

export function findPathRule(
  rules: readonly Rule[],
  file: string,
  { workspace }: Policy,
): Finding | undefined {
  const rule = rules.find((candidate) => candidate.path().matches(file));
  return rule && citeRule(rule, workspace.label(file));
}

function suggestFolder(tool: ToolNames, file: string, { workspace, userFolder }: Policy): PermissionRule {
  const root = workspace.rootOf(file)?.path;
  const spell = (target: string): string =>
    (root ? path.relative(root, target) : target).split(path.sep).join('/');
  const folder = path.dirname(file);
  const isTooWide = root ? folder === root || file === root : isUnder([folder], userFolder);
  const pattern = isTooWide ? spell(file) || '.' : `${spell(folder)}/*`;
  return { tool: tool.twinOf ?? tool.name, pattern, behavior: 'allow' };
}

export function judgeRead(file: string, tool: ToolNames, policy: Policy): Finding {
  const denial = findPathRule(policy.readDenials, file, policy);
  if (denial) return denial;
  if (isPrivate(policy, file))
    return {
      verdict: 'insist',
      reason: `Reads credentials or Lathe's own data: ${file}`,
      remedy: 'Approve it in Lathe',
    };
  if (policy.workspace.rootOf(file)) return { verdict: 'allow', reason: 'Reads inside the workspace' };
  if (isUnder([...policy.writable, ...toRealPaths([spillFolder()])], file))
    return { verdict: 'allow', reason: 'Reads what it may write' };
  const reader = { name: 'read_file' };
  const allowing = [tool, reader].flatMap((names) => findRules(policy, names, 'allow'));
  return (
    findPathRule(allowing, file, policy) ?? {
      verdict: 'ask',
      reason: `Reads outside the workspace: ${file}`,
      remedy: 'Add the folder to the workspace, or allow read_file for it in permissions.json',
      isOutside: true,
      suggestion: suggestFolder(reader, file, policy),
    }
  );
}

/** Finds what keeps a path from being written like any other in the workspace. */
export type WriteCheck = (file: string) => Finding | undefined;

export async function prepareWriteCheck(policy: Policy): Promise<WriteCheck> {
  const { workspace } = policy;
  const settings = workspace.roots.flatMap((root) => listSettingsPaths(root.path));
  const git = (await policy.findGitPlaces()).flatMap((places) => places.paths);
  const denials = [...policy.writeDenials, ...policy.readDenials];

  return (file) => {
    const label = workspace.label(file);
    const root = workspace.rootOf(file)?.path;
    const parts = foldCase(root ? path.relative(root, file) : file).split(path.sep);
    const denial = findPathRule(denials, file, policy);
    if (denial) return denial;
    const isWritable = isUnder(policy.writable, file);
    if (!isWritable && policy.isNarrowed)
      return { verdict: 'deny', reason: `${label} is not in allowedWritePaths`, isOutside: true };
    if (
      isUnder(settings, file) ||
      parts.some((part) => SETTINGS_FOLDERS.includes(part)) ||
      isPrivate(policy, file)
    )
      return {
        verdict: 'insist',
        reason: `Changes Lathe's settings or your credentials: ${label}`,
        remedy: BY_HAND,
      };
    if (isUnder(git, file) || parts.includes('.git'))
      return { verdict: 'insist', reason: `Changes git's hooks or settings: ${label}`, remedy: BY_HAND };
    if (isWritable) return undefined;
    return {
      verdict: 'insist',
      reason: `Writes outside the workspace: ${file}`,
      remedy: 'Add the folder to the workspace, or to allowedWritePaths',
      isOutside: true,
    };
  };
}

/** For a path that the write check has passed. */
export function judgeOrdinaryWrite(file: string, tool: ToolNames, policy: Policy): Finding {
  return (
    findPathRule(findRules(policy, tool, 'allow'), file, policy) ?? {
      verdict: 'ask',
      reason: `Changes ${policy.workspace.label(file)}`,
      suggestion: suggestFolder(tool, file, policy),
    }
  );
}
