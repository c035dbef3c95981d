/** A rule's pattern covers the whole subject, and `*` spans anything, `/` included. */
import path from 'node:path';
import type { Workspace } from '../../contracts/workspace.ts';
import { isInside } from '../../files/workspace.ts';

/** Linear, so that no pattern can make a decision slow. */
function matchesExactly(pattern: string, subject: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return pattern === subject;
  if (!subject.startsWith(first)) return false;
  let at = first.length;
  for (const part of parts) {
    const found = subject.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return subject.length - last.length >= at && subject.endsWith(last);
}

/** No-break spaces come with text copied from a web page, and macOS stores accents apart from their letters. */
const normalise = (text: string): string => text.replaceAll('\u00a0', ' ').normalize();

export function matchesPattern(pattern: string, subject: string): boolean {
  return matchesExactly(normalise(pattern), subject.normalize()) || matchesExactly(pattern, subject);
}

/** `npm test *` also covers a bare `npm test`. */
export function matchesCommand(pattern: string, command: string): boolean {
  return (
    matchesPattern(pattern, command) ||
    (pattern.endsWith(' *') && matchesPattern(pattern.slice(0, -2), command))
  );
}

/** The usual file systems of macOS and Windows take `.ENV` for `.env`. */
export const foldCase = (text: string): string =>
  process.platform === 'linux' ? text : text.normalize().toLowerCase();

const toSlashes = (file: string): string => file.split(path.sep).join('/');

export interface PathPattern {
  matches(this: void, file: string): boolean;
  /** Real paths that it covers whole. Empty when the matching files have to be looked for. */
  wholePaths: string[];
  /** The real folders under which it can match. */
  bases: string[];
}

function resolveOrKeep(file: string, workspace: Workspace): string {
  try {
    return workspace.resolve(file);
  } catch {
    return file;
  }
}

/**
 * A relative pattern applies in every root, and a folder covers what is in it. With `followLinks` the pattern
 * also stands for what its links lead to, and one that starts with `*` reaches outside the workspace.
 */
export function compilePathPattern(pattern: string, workspace: Workspace, followLinks: boolean): PathPattern {
  const spelling = toSlashes(pattern).replace(/(?<=.)\/+$/, '');
  const star = spelling.indexOf('*');
  const cut = star < 0 ? spelling.length : spelling.lastIndexOf('/', star) + 1;
  const [start, rest] = [spelling.slice(0, cut), foldCase(spelling.slice(cut))];
  const isAnchored = path.isAbsolute(start) || /^~(\/|$)/.test(start);
  const written = isAnchored ? [start] : workspace.roots.map((root) => path.resolve(root.path, start));
  const real = written.map((base) => resolveOrKeep(base, workspace));
  const bases = [...new Set(followLinks || isAnchored ? real : written)];
  const folded = bases.map(foldCase);
  const tails = [rest, rest.replace(/^\*\*\//, ''), rest.replaceAll('/**/', '/')];
  const patterns = [...new Set(tails)].flatMap((tail) => [tail, `${tail}/*`]);
  const isLoose = followLinks && star === 0;

  function matchesUnder(base: string, file: string): boolean {
    if (!isInside(base, file))
      return isLoose && patterns.some((tail) => matchesPattern(tail, toSlashes(file)));
    if (rest === '') return true;
    const relative = toSlashes(file.slice(base.length).replace(/^[\\/]/, ''));
    return patterns.some((tail) => matchesPattern(tail, relative));
  }
  return {
    bases,
    wholePaths: /^\**$/.test(rest) ? bases : [],
    matches: (file) => folded.some((base) => matchesUnder(base, foldCase(file))),
  };
}
