import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { moveSymbol } from '../../../electron/analysis/refactor/move-job.ts';
import { planRefactoring } from '../../../electron/analysis/refactor/plan.ts';
import { renameSymbol } from '../../../electron/analysis/refactor/rename.ts';
import { updateSymbol } from '../../../electron/analysis/refactor/update.ts';
import { jobContextOf } from '../../support/analysis.ts';
import { makeFolder } from '../../support/folders.ts';

const ROOT = path.resolve('/project');

/** A project in memory, on which each refactoring builds on the last. */
export function openFiles(initial: Record<string, string>) {
  const files = { ...initial };
  const at = (name: string) => path.join(ROOT, name);
  async function apply(job, input) {
    const result = await job(input, await jobContextOf(files));
    for (const { path: file, after } of result.files) {
      const name = path.relative(ROOT, file).replaceAll(path.sep, '/');
      if (after === null) delete files[name];
      else files[name] = after;
    }
    return result;
  }
  return {
    files,
    rename: (file, name, newName, more = {}) =>
      apply(renameSymbol, { path: at(file), name, newName, ...more }),
    move: (file, name, destination, more = {}) =>
      apply(moveSymbol, {
        path: at(file),
        name,
        destination: at(destination),
        alongWith: [],
        keepsUsers: false,
        ...more,
      }),
    update: (file, name, code, more = {}) => apply(updateSymbol, { path: at(file), name, code, ...more }),
    split: (maxFunctionLines, maxFileLines = 400) =>
      apply(planRefactoring, { folder: ROOT, maxFunctionLines, maxFileLines }),
    /** Writes the files out and runs each command there. Gives what the last one printed. */
    run(...commands: string[][]) {
      const cwd = makeFolder(files);
      return commands
        .map(([program, ...args]) =>
          execFileSync(program!, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }),
        )
        .at(-1);
    },
  };
}

/** `=== name` starts a file. */
export function readTree(text: string) {
  const [, ...parts] = text.split(/^=== (.*)\n/m);
  return Object.fromEntries(parts.flatMap((part, at) => (at % 2 === 0 ? [[part, parts[at + 1]!]] : [])));
}
