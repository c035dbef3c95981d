/** Decides whether something goes ahead, asks, or is only described. */
import type { Workspace } from '../../contracts/workspace.ts';
import type { Mode } from './types.ts';

export interface Ruling {
  verdict: 'allow' | 'ask' | 'plan';
  cautions: string[];
}

function listOutside(paths: readonly string[], workspace: Workspace, verb: string): string[] {
  return paths
    .filter((path) => !workspace.rootOf(path))
    .map((path) => `${verb} outside the workspace: ${path}`);
}

export function judgeReads(paths: readonly string[], workspace: Workspace, mode: Mode): Ruling {
  const cautions = listOutside(paths, workspace, 'Reads');
  return { verdict: cautions.length > 0 && mode !== 'yolo' ? 'ask' : 'allow', cautions };
}

/** A write outside the workspace asks in every mode. */
export function judgeChange(writes: readonly string[], workspace: Workspace, mode: Mode): Ruling {
  const cautions = listOutside(writes, workspace, 'Writes');
  if (mode === 'plan') return { verdict: 'plan', cautions };
  return { verdict: mode === 'yolo' && cautions.length === 0 ? 'allow' : 'ask', cautions };
}
