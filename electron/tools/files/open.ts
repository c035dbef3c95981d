import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import { suggestNames } from '../../../shared/near-matches.ts';
import type { ToolContext } from '../../contracts/tool.ts';
import { type DecodedText, decodeText, isBinary } from '../../files/text.ts';

/** Both spellings of the commonest argument. */
export const PATH_ALIAS = { path: 'file_path' };

export interface Target {
  path: string;
  label: string;
  /** Null when there is no such file. */
  bytes: Buffer | null;
}

export type ExistingFile = Target & { bytes: Buffer };

export async function openTarget(spelling: string, { workspace, files }: ToolContext): Promise<Target> {
  const file = workspace.resolve(spelling);
  return { path: file, label: workspace.label(file), bytes: await files.read(file) };
}

/** Small models often get the start of a long path wrong. These are its endings that the project does have. */
function listPresentEndings(file: string, root: string): string[] {
  const parts = file.split(path.sep).filter(Boolean);
  return parts.map((_, start) => path.join(root, ...parts.slice(start))).filter((other) => existsSync(other));
}

export async function describeAbsence(file: string, { workspace, files }: ToolContext): Promise<LatheError> {
  const folder = path.dirname(file);
  const names = workspace.rootOf(folder) ? await readdir(folder).catch(() => []) : [];
  const isOffered = (other: string): boolean => files.mayRead(other) && files.pending.get(other) !== null;
  const ending = listPresentEndings(file, workspace.root).find(isOffered);
  const hint = ending
    ? ` Did you mean ${workspace.label(ending)}? Relative paths start at the project.`
    : suggestNames(
        path.basename(file),
        names.filter((name) => isOffered(path.join(folder, name))),
      );
  return new LatheError(
    `${workspace.label(file)} does not exist.${hint || ' Use find_files to locate it.'}`,
    {
      code: 'not-found',
    },
  );
}

export async function openExisting(spelling: string, context: ToolContext): Promise<ExistingFile> {
  const { bytes, ...target } = await openTarget(spelling, context);
  if (!bytes) throw await describeAbsence(target.path, context);
  return { ...target, bytes };
}

export function requireText(label: string, bytes: Buffer): DecodedText {
  if (isBinary(bytes)) throw new LatheError(`${label} is a binary file, not text.`, { code: 'binary' });
  return decodeText(bytes);
}

export async function openText(spelling: string, context: ToolContext): Promise<ExistingFile & DecodedText> {
  const file = await openExisting(spelling, context);
  return { ...file, ...requireText(file.label, file.bytes) };
}
