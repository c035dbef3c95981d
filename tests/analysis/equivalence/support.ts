import path from 'node:path';
import { reviewChange } from '../../../electron/analysis/equivalence/review.ts';
import type { ProjectView } from '../../../electron/analysis/index/project-view.ts';
import { viewOf } from '../../support/analysis.ts';

export type Files = Record<string, string>;

export interface Case {
  name: string;
  mechanical: boolean;
  before: Files;
  after: Files;
}

/** Judges the change from `before` to `after`, in `project` if they are only part of one. */
export async function review(before: Files, after: Files, project?: ProjectView) {
  const view = project ?? (await viewOf(before));
  const files = [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((name) => before[name] !== after[name])
    .map((name) => ({
      path: path.join(view.roots[0]!, name),
      before: before[name] ?? null,
      after: after[name] ?? null,
    }));
  return reviewChange('A change', files, { bare: view, load: async () => view });
}

/** `=== name` starts a file. */
function readFiles(text: string, main: string): Files {
  const [first = '', ...rest] = text.split(/^=== (.*)\n/m);
  const files: Files = first.trim() ? { [main]: first } : {};
  for (let at = 0; at < rest.length; at += 2) files[rest[at]!] = rest[at + 1]!;
  return files;
}

/**
 * Cases are written as one text each, in which `«old¦new»` marks what changes; a file whose name becomes empty is
 * absent. `### same: name` starts one that is mechanical, and `### trap: name` one that behaves differently.
 */
export function readCases(text: string, main: string): Case[] {
  return text
    .split(/^### /m)
    .slice(1)
    .map((section) => {
      const [, kind, name = '', body = ''] = /^(same|trap): (.*)\n([^]*)$/.exec(section) ?? [];
      const [before, after] = ['$1', '$2'].map((side) => {
        const { '': _absent, ...files } = readFiles(body.replace(/«([^»]*?)¦([^»]*)»/g, side), main);
        return files;
      });
      return { name, mechanical: kind === 'same', before: before!, after: after! };
    });
}
