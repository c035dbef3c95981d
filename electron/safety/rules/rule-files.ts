/** permissions.json: the user's, the project's, and the one that "Always allow" writes. */
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { z } from 'zod';
import type { ListedRule, PermissionRule } from '../../../shared/protocol/safety.ts';
import { readJsonFile } from '../../config/json-file.ts';
import { projectFiles } from '../../config/settings.ts';
import { isTrusted, projectHome } from '../../config/trust.ts';
import { writeFileSafely } from '../../files/write.ts';

const NAME = 'permissions.json';

// A misspelt "rules" must not pass for a file without any.
const fileSchema = z.strictObject({
  $schema: z.string().optional(),
  rules: z
    .array(
      z.object({
        tool: z.string().trim().min(1),
        pattern: z.string().trim().min(1),
        behavior: z.enum(['allow', 'deny']),
      }),
    )
    .default([]),
});

const savedFile = (home: string, root: string): string => path.join(projectHome(home, root), NAME);

function readRuleFile(candidates: string[], source: ListedRule['source']): ListedRule[] {
  const file = readJsonFile(candidates, fileSchema);
  if (!file) return [];
  const tree = parseTree(file.text, [], { allowTrailingComma: true });
  let line = 1;
  let counted = 0;
  return file.value.rules.map((rule, index) => {
    const offset = (tree && findNodeAtLocation(tree, ['rules', index])?.offset) ?? counted;
    line += file.text.slice(counted, offset).split('\n').length - 1;
    counted = offset;
    return { ...rule, source, file: file.path, line };
  });
}

export function readProjectRules(root: string): ListedRule[] {
  return readRuleFile(projectFiles(root, NAME), 'project');
}

/** Throws, naming the file and line, if any of the files is invalid. A project's deny rules need no trust. */
export function readRules(home: string, root: string): ListedRule[] {
  const own = readProjectRules(root);
  const isWaiting = own.some((rule) => rule.behavior === 'allow') && !isTrusted(home, root, 'permissions');
  return [
    ...readRuleFile([path.join(home, NAME)], 'user'),
    ...own.map((rule) =>
      isWaiting && rule.behavior === 'allow' ? { ...rule, inactive: 'not trusted' } : rule,
    ),
    ...readRuleFile([savedFile(home, root)], 'saved'),
  ];
}

/** Saved rules live outside the project, so that they are neither committed nor open to the agent. */
export function changeSavedRules(
  home: string,
  root: string,
  { add = [], remove = [] }: { add?: PermissionRule[]; remove?: PermissionRule[] },
): void {
  const file = savedFile(home, root);
  const kept = (readJsonFile([file], fileSchema)?.value.rules ?? []).filter(
    (rule) =>
      ![...add, ...remove].some(({ tool, pattern }) => tool === rule.tool && pattern === rule.pattern),
  );
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeFileSafely(file, Buffer.from(`${JSON.stringify({ rules: [...kept, ...add] }, null, 2)}\n`), 0o600);
}
