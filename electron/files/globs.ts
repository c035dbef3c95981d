import picomatch from 'picomatch';

/** Folders that hold nothing of the project's own, whether or not an ignore file says so. */
export const DEPENDENCY_FOLDERS = ['node_modules', 'bower_components', '.venv', '.tox', '__pycache__'];

/**
 * Tests a relative path against globs, as ripgrep and .gitignore do: one without a slash matches a name at
 * any depth, a folder's name covers what is in it, and a leading `!` excludes.
 */
export function matchGlobs(globs: readonly string[]): (relativePath: string) => boolean {
  const compile = (list: string[], excludes = false): ((path: string) => boolean) =>
    picomatch(
      list.flatMap((glob) => {
        const trimmed = glob.replace(/\/$/, '');
        const anchored = trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`;
        const coversFolders = excludes || glob.endsWith('/') || !glob.includes('*');
        return coversFolders ? [anchored, `${anchored}/**`] : [anchored];
      }),
      { dot: true, windows: process.platform === 'win32' },
    );
  const wanted = globs.filter((glob) => glob !== '' && !glob.startsWith('!'));
  const isWanted = wanted.length > 0 ? compile(wanted) : () => true;
  const isExcluded = compile(
    globs.filter((glob) => /^!./.test(glob)).map((glob) => glob.slice(1)),
    true,
  );
  return (relativePath) => isWanted(relativePath) && !isExcluded(relativePath);
}

/** `*.{ts,tsx}, !test` is two globs: a comma inside braces does not divide. */
export function splitGlobs(list: string): string[] {
  return list
    .split(/,(?![^{]*\})/)
    .map((glob) => glob.trim())
    .filter(Boolean);
}
