// Chooses the files to scan along with a change.
import path from 'node:path';
import type { ProjectView } from '../index/project-view.ts';
import { languageOf } from '../languages/index.ts';

export const MAX_CALLERS = 40;
const CALLER_ROUNDS = 3;

/** The words by which another file would reach the functions of this one that differ between the versions. */
function listReachingWords(before: ProjectView, after: ProjectView, file: string): string[] {
  const [oldText = '', newText = ''] = [before.text(file), after.text(file)];
  const isReachable = (kind: string): boolean =>
    kind === 'variable' || kind === 'field' || kind === 'function' || kind === 'method';
  const changed = (after.facts(file)?.definitions ?? []).filter(
    ({ kind, start, end }) => isReachable(kind) && !oldText.includes(newText.slice(start, end)),
  );
  return changed.flatMap(({ qualifiedName }) => qualifiedName.split('.'));
}

function nameModule(file: string): string {
  const { name, dir } = path.parse(file);
  return /^(index|__init__)$/.test(name) ? path.basename(dir) : name;
}

/** Whether the text of `other` could refer to `file`, by its module's name or as part of one package. */
function mayImport(other: string, text: string, file: string): boolean {
  const family = languageOf(file)?.family;
  if (languageOf(other)?.family !== family) return false;
  // Java reaches a class through an interface that does not name it.
  if (family === 'java') return true;
  if (family === 'go')
    return (
      path.dirname(other) === path.dirname(file) || text.includes(`/${path.basename(path.dirname(file))}"`)
    );
  return text.includes(nameModule(file)) || text.includes(path.basename(path.dirname(file)));
}

/**
 * The files whose data may pass through what changed. The text only narrows the search: it keeps the files that
 * name both the module and something in it that changed, and then those that name the functions which do so.
 */
export function findCallers(
  before: ProjectView,
  after: ProjectView,
  changed: string[],
): { files: string[]; isCut: boolean } {
  const found = new Set(changed);
  let wanted = changed.map((file) => ({ file, words: listReachingWords(before, after, file) }));
  for (let round = 0; round < CALLER_ROUNDS && wanted.length > 0; round++) {
    const searches = wanted
      .map(({ file, words }) => ({
        file,
        words: [...new Set(words)].filter(
          (word) => /^[\w$]+$/.test(word) && !/^(__\w+__|constructor|main)$/.test(word),
        ),
      }))
      .filter(({ words }) => words.length > 0)
      .map(({ file, words }) => ({
        file,
        pattern: new RegExp(`\\b(${words.join('|').replaceAll('$', '\\$')})\\b`),
        isDefault:
          words.length > 0 &&
          after.facts(file)?.exports.some(({ name }) => name === 'default' || name === '='),
      }));
    wanted = [];
    for (const other of searches.length > 0 ? after.files() : []) {
      const text = found.has(other) ? '' : (after.text(other) ?? '');
      const search =
        text &&
        searches.find(
          ({ file, pattern, isDefault }) =>
            (pattern.test(text) || (isDefault && text.includes(`/${nameModule(file)}`))) &&
            mayImport(other, text, file),
        );
      if (!search) continue;
      if (found.size >= changed.length + MAX_CALLERS) return { files: [...found], isCut: true };
      found.add(other);
      const users = (after.facts(other)?.definitions ?? []).filter(
        ({ parameters, start, end }) => parameters && search.pattern.test(text.slice(start, end)),
      );
      const isPassingOn = after.facts(other)?.definitions.length === 0;
      wanted.push({
        file: other,
        words: isPassingOn ? (search.pattern.source.match(/\w{2,}/g) ?? []) : users.map(({ name }) => name),
      });
    }
  }
  return { files: [...found], isCut: false };
}
