import { readGit } from './run.ts';

/** Which of the `names` in `folder` git ignores. None, where there is no repository or no git. */
export async function findIgnored(
  folder: string,
  names: readonly string[],
  signal?: AbortSignal,
): Promise<Set<string>> {
  // The `./` keeps a name that starts with a colon from being read as a pattern.
  const input = names.map((name) => `./${name}\0`).join('');
  const result = await readGit(folder, ['check-ignore', '--stdin', '-z'], { input, signal }).catch(
    () => undefined,
  );
  return new Set(
    result?.stdout
      .toString()
      .split('\0')
      .map((path) => path.slice('./'.length)),
  );
}
