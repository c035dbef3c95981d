/** The rules, hooks and limits as they stand at one moment. It is read afresh for each call. */
import { once } from '../../../shared/once.ts';
import type { ListedHook, ListedRule } from '../../../shared/protocol/safety.ts';
import { resolveUserFolder } from '../../config/home.ts';
import type { Settings } from '../../config/settings.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import { includeOrigin, isInside } from '../../files/workspace.ts';
import { readHooks } from '../hooks/hook-files.ts';
import { compilePathPattern, foldCase, matchesPattern, type PathPattern } from './patterns.ts';
import { findGitPlaces, listPrivatePaths, type GitPlaces } from './places.ts';
import { readRules } from './rule-files.ts';

export interface PolicySources {
  home: string;
  env: NodeJS.ProcessEnv;
  workspace: Workspace;
  settings(this: void): Settings;
  /** The name that a tool shares with its twins. Undefined when there is no such tool. */
  findMainName(this: void, tool: string): Promise<string | undefined>;
}

export interface Rule extends ListedRule {
  mainName: string;
  /** The pattern, read as a path. */
  path(): PathPattern;
}

export interface ToolNames {
  name: string;
  twinOf?: string;
}

export interface Policy {
  workspace: Workspace;
  env: NodeJS.ProcessEnv;
  userFolder: string;
  rules: Rule[];
  hooks: ListedHook[];
  /** A rule against `read_file` hides a path from every tool. */
  readDenials: Rule[];
  /** A rule against `write_file` or `edit_file` keeps every tool from changing a path. */
  writeDenials: Rule[];
  /** `allowedWritePaths`, as real paths. */
  writable: string[];
  /** `allowedWritePaths` leaves out part of the workspace. */
  isNarrowed: boolean;
  privatePaths: string[];
  findGitPlaces(this: void): Promise<GitPlaces[]>;
}

function coversTool(rule: Rule, { name, twinOf }: ToolNames): boolean {
  return rule.mainName === (twinOf ?? name) || matchesPattern(rule.tool, name);
}

export function findRules(policy: Policy, tool: ToolNames, behavior: Rule['behavior']): Rule[] {
  return policy.rules.filter((rule) => rule.behavior === behavior && coversTool(rule, tool));
}

export function isUnder(folders: readonly string[], file: string): boolean {
  return folders.some((folder) => isInside(foldCase(folder), foldCase(file)));
}

/** A private folder that the user has opened, or opened a part of, is the workspace like any other. */
export function isPrivate({ privatePaths, workspace }: Policy, file: string): boolean {
  if (!isUnder(privatePaths, file)) return false;
  const root = workspace.rootOf(file);
  return !root || !isUnder(privatePaths, root.path);
}

export function mayRead(policy: Policy, file: string): boolean {
  return !policy.readDenials.some((rule) => rule.path().matches(file)) && !isPrivate(policy, file);
}

/** Throws, naming the file and line, when a rules, hooks or settings file is invalid. */
export async function loadPolicy({
  home,
  env,
  workspace,
  settings,
  findMainName,
}: PolicySources): Promise<Policy> {
  const active = readRules(home, workspace.origin).filter((rule) => !rule.inactive);
  const hooks = readHooks(home, workspace.origin).filter((hook) => hook.isActive);
  const rules = await Promise.all(
    active.map(async (rule) => ({
      ...rule,
      mainName: (await findMainName(rule.tool)) ?? rule.tool,
      path: once(() =>
        rule.behavior === 'deny'
          ? compilePathPattern(rule.pattern, includeOrigin(workspace), true)
          : compilePathPattern(rule.pattern, workspace, false),
      ),
    })),
  );
  const findDenials = (...names: string[]): Rule[] =>
    rules.filter((rule) => rule.behavior === 'deny' && names.some((name) => coversTool(rule, { name })));
  const roots = workspace.roots.map((root) => root.path);
  const writable = settings().allowedWritePaths.flatMap((folder) =>
    /^\.[\\/]?$/.test(folder) ? roots : workspace.resolve(folder.replace(/[\\/]\*+$/, '')),
  );
  return {
    workspace,
    env,
    userFolder: resolveUserFolder(env),
    rules,
    hooks,
    readDenials: findDenials('read_file'),
    writeDenials: findDenials('write_file', 'edit_file'),
    writable,
    isNarrowed: !roots.every((root) => isUnder(writable, root)),
    privatePaths: listPrivatePaths(home, env),
    findGitPlaces: once(() => Promise.all(roots.map(findGitPlaces))),
  };
}
