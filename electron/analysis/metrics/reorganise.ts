import path from 'node:path';
import type { Reorganisation } from '../../../shared/health.ts';
import { languageOf } from '../languages/index.ts';
import type { FileMetrics } from './measure.ts';

const MIN_GROUP = 3;
const MAX_CLASSES = 4;

const splitWords = (name: string): string[] =>
  name
    .split(/[\W_]+|(?<=[a-z\d])(?=[A-Z])/)
    .filter(Boolean)
    .map((word) => word.toLowerCase());

/** Functions that start with the same word go to a file together, and each class of a crowded file to its own. */
export function suggestReorganisation(file: string, { functions, classes }: FileMetrics): Reorganisation[] {
  const { dir, name: stem, ext } = path.posix.parse(file);
  const nameFile = languageOf(file)?.modules.nameFile ?? ((words: string[]) => words.join('_'));
  const place = (words: string[]): string => path.posix.join(dir, nameFile(words) + ext);
  const topLevel = functions.filter(({ isTopLevel, name }) => isTopLevel && !name.includes('.'));
  const groups = new Map<string, Set<string>>();
  for (const { name } of topLevel) {
    const [prefix = '', second] = splitWords(name);
    if (second && prefix !== 'test') groups.set(prefix, (groups.get(prefix) ?? new Set()).add(name));
  }
  const byPrefix = [...groups]
    .filter(([prefix, names]) => names.size >= MIN_GROUP && !splitWords(stem).includes(prefix))
    .map(([prefix, names]) => ({
      file,
      target: place([prefix, 'utils']),
      symbols: [...names],
      reason: `${names.size} functions start with "${prefix}"`,
    }));
  const outer = [...new Set(classes.map(({ name }) => name).filter((name) => !/[.<]/.test(name)))];
  const byClass = (outer.length > MAX_CLASSES ? outer : []).map((name) => ({
    file,
    target: place(splitWords(name)),
    symbols: [name],
    reason: `the file has ${outer.length} classes`,
  }));
  return [...byPrefix, ...byClass].filter(({ target }) => target !== file);
}
