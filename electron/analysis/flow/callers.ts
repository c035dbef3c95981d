// Chooses the files to scan along with a change.
import path from 'node:path';
import type { ProjectView } from '../index/project-view.ts';
import { resolverOf } from '../index/resolver.ts';
import { isTestFile } from '../index/spelling.ts';
import { NONE, type Import } from '../languages/facts.ts';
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

/** Whether `other` can name what is in `file`. The text only spares the parsing of files that cannot. */
function canReach(project: ProjectView, other: string, text: string, file: string): boolean {
  const family = languageOf(file)?.family;
  if (languageOf(other)?.family !== family) return false;
  const folder = path.dirname(file);
  if (family === 'go') return path.dirname(other) === folder || text.includes(`/${path.basename(folder)}"`);
  if (family === 'java') {
    // A class is also reached through an interface that does not name it.
    const types = project
      .facts(file)
      ?.definitions.flatMap(({ name, bases, parent }) => (parent === NONE ? [name, ...(bases ?? [])] : []));
    return (
      path.dirname(other) === folder || (types ?? []).some((type) => text.includes(type.replace(/<.*/s, '')))
    );
  }
  if (!text.includes(nameModule(file)) && !text.includes(path.basename(folder)) && !other.startsWith(folder))
    return false;
  return listImports(project, other, file).length > 0;
}

function listImports(project: ProjectView, importer: string, file: string): Import[] {
  const imports = project.facts(importer)?.imports ?? [];
  return imports.filter((_, index) => resolverOf(project).importedFiles(importer, index).includes(file));
}

/** A file that changed, or that calls one, and the words by which others would reach what matters in it. */
interface Lead {
  file: string;
  words: string[];
}

function matchWords(words: string[]): RegExp | undefined {
  const telling = [...new Set(words)].filter(
    (word) => /^[\w$]+$/.test(word) && !/^(__\w+__|constructor|main)$/.test(word),
  );
  return telling.length > 0 ? new RegExp(`\\b(${telling.join('|').replaceAll('$', '\\$')})\\b`) : undefined;
}

/** The lead that `other` gives in its turn, if it uses this one or passes its names on. */
function follow(
  project: ProjectView,
  { file, words }: Lead,
  pattern: RegExp,
  other: string,
): Lead | undefined {
  const text = project.text(other) ?? '';
  const isNamed = pattern.test(text);
  if ((!isNamed && !text.includes(nameModule(file))) || !canReach(project, other, text, file))
    return undefined;
  // A default export, and what `*` takes, is used under no name of its own.
  const imports = listImports(project, other, file);
  const isWhole = project.facts(file)?.exports.some(({ name }) => name === 'default' || name === '=');
  const isPassingOn = imports.some(({ name }) => name === '*');
  if (!isNamed && !isPassingOn && !(isWhole && imports.length > 0)) return undefined;
  const definitions = project.facts(other)?.definitions ?? [];
  const users = definitions.filter(
    ({ parameters, start, end }) => parameters && pattern.test(text.slice(start, end)),
  );
  return {
    file: other,
    words: [...users.map(({ name }) => name), ...(isPassingOn || users.length === 0 ? words : [])],
  };
}

/** The files whose data may pass through what changed: those that use it, then those that use them, and so on. */
export function findCallers(
  before: ProjectView,
  after: ProjectView,
  changed: string[],
): { files: string[]; isCut: boolean } {
  const found = new Set(changed);
  let leads = changed.map((file): Lead => ({ file, words: listReachingWords(before, after, file) }));
  for (let round = 0; round < CALLER_ROUNDS; round++) {
    const next: Lead[] = [];
    for (const lead of leads) {
      const pattern = matchWords(lead.words);
      for (const other of pattern ? after.files() : []) {
        // A test gives no input of a stranger's choosing.
        const further =
          pattern &&
          !found.has(other) &&
          !isTestFile(after.label(other)) &&
          follow(after, lead, pattern, other);
        if (!further) continue;
        if (found.size >= changed.length + MAX_CALLERS) return { files: [...found], isCut: true };
        found.add(other);
        next.push(further);
      }
    }
    leads = next;
  }
  return { files: [...found], isCut: false };
}
