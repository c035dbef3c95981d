/** The files that a word of a command may name. */
import path from 'node:path';
import picomatch from 'picomatch';
import { listNames } from '../../files/list-names.ts';
import type { Folders } from './parse-script.ts';
import type { Word } from './words.ts';

const MAX_MATCHES = 5000;

/** `..` is kept, since after a link it means the parent of the link's target. */
const join = (folder: string, name: string): string => `${folder}${path.sep}${name}`;

function expandGlob(folder: string, glob: string): string[] | undefined {
  let found = [folder];
  for (const part of glob.split('/').filter(Boolean)) {
    const matches =
      /[*?[]/.test(part) && picomatch(part, { nobrace: true, noextglob: true, nonegate: true, posix: true });
    // Before version 5.2, Bash lets `.*` match `..`.
    const extra = part.startsWith('.') && /^\.(\*+|\?|\[.*)$/.test(part) ? ['..'] : [];
    found = found.flatMap((parent) =>
      (matches ? [...listNames(parent).filter((name) => matches(name)), ...extra] : [part]).map((name) =>
        join(parent, name),
      ),
    );
    if (found.length > MAX_MATCHES) return undefined;
  }
  return found;
}

/** Absolute, with links unresolved. Undefined when there is no telling. A guess counts. */
export function listWordPaths(word: Word, folders: Folders): string[] | undefined {
  if (!word.isKnown && !word.isGuessed) return undefined;
  const top = path.parse(word.value).root;
  const rest = word.value.slice(top.length);
  const lists = (top ? [top.replace(/[\\/]$/, '')] : folders)?.map((folder) => {
    const matches = word.isGlob ? expandGlob(folder, rest) : [];
    return matches?.length === 0 ? [join(folder, rest)] : matches;
  });
  return lists?.every((list) => list !== undefined) ? lists.flat() : undefined;
}

/** A file's name can also hide in `--file=NAME`, `-fNAME`, `@NAME` and `HEAD:NAME`. */
export function listNameCandidates(word: Word): Word[] {
  const inner = [
    /^[^=\s]*=(.+)$/,
    /^-[a-zA-Z](.+)$/,
    /^-[a-zA-Z]+([./].*)$/,
    /@(.+)$/,
    /^[^:\s]*:(?!\/\/)(.+)$/,
  ].flatMap((pattern) => pattern.exec(word.value)?.[1] ?? []);
  return [word.value, ...inner].filter(Boolean).map((value) => ({ ...word, value }));
}
