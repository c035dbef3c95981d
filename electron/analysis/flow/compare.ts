// What a change does to security: the findings that it adds, and what it adds that would hide findings.
import path from 'node:path';
import {
  BASELINE,
  PROJECT_MODELS,
  type ChangeScan,
  type Gap,
  type Suppression,
} from '../../../shared/security.ts';
import type { ProjectView } from '../index/project-view.ts';
import { languageOf } from '../languages/index.ts';
import type { Located } from './findings.ts';
import { followData, listIncluded, loadProjectModels, toReport, type ScanOptions } from './scan.ts';
import { isSuppressedByComment, listSuppressingComments, settingsPath } from './suppressions.ts';

type Texts = ReadonlyMap<string, string | null>;

const MAX_CALLERS = 40;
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
function findCallers(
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

/** Pairs each old finding with at most one new one, by the most exact key first. What is left over is new. */
function subtract(current: Located[], old: Located[]): Located[] {
  let remaining = current;
  const unpaired = new Set(old);
  for (let level = 0; level < 3; level++) {
    remaining = remaining.filter(({ keys }) => {
      const twin = [...unpaired].find((candidate) => candidate.keys[level] === keys[level]);
      return !(twin && unpaired.delete(twin));
    });
  }
  return remaining;
}

/** Whether the flow passes a line, or a function, that the old version of its file does not have. */
function passesChange(
  before: ProjectView,
  after: ProjectView,
  changed: string[],
  { finding }: Located,
): boolean {
  return finding.flow.some(({ file: label, line }) => {
    const file = changed.find((one) => after.label(one) === label);
    if (!file) return false;
    const around = after
      .facts(file)
      ?.definitions.findLast((one) => one.parameters && one.line <= line && line <= one.endLine);
    const code = after.source(file)?.lines(around?.line ?? line, around?.endLine ?? line) ?? '';
    return !before.text(file)?.includes(code);
  });
}

function listNewSuppressions(before: ProjectView, after: ProjectView, changed: string[]): Suppression[] {
  const spell = ({ names, code }: { names: string[]; code: string }): string =>
    `${names.join()} ${code.replace(/\s/g, '')}`;
  const old = changed.flatMap((file) => listSuppressingComments(before, file).map(spell));
  const comments = changed
    .flatMap((file) => listSuppressingComments(after, file))
    .filter((comment) => !old.includes(spell(comment)) || !old.splice(old.indexOf(spell(comment)), 1))
    .map(({ file, line, text }) => ({ file, line, text }));
  const settings = [BASELINE, PROJECT_MODELS].flatMap((name) => {
    const [oldText = '', newText = ''] = [before, after].map((view) => view.text(settingsPath(view, name)));
    const oldLines = new Set(oldText.split('\n').map((line) => line.trim().replace(/,$/, '')));
    const added = newText
      .split('\n')
      .findIndex((line) => line.trim() !== '' && !oldLines.has(line.trim().replace(/,$/, '')));
    const matters = added >= 0 || (name === PROJECT_MODELS && oldText !== newText);
    const text =
      name === BASELINE
        ? 'Adds to the findings that are accepted'
        : 'Changes the models and exclusions of the scan';
    return matters ? [{ file: name, line: Math.max(added, 0) + 1, text }] : [];
  });
  return [...comments, ...settings];
}

/** `before` and `after` are laid over the project. The models and the baseline are those from before the change. */
export function findNewFindings(
  project: ProjectView,
  before: Texts,
  after: Texts,
  options: ScanOptions & { everywhere?: boolean } = {},
): ChangeScan {
  const [oldView, newView] = [project.withFiles(before), project.withFiles(after)];
  const models = loadProjectModels(oldView);
  const touched = [...new Set([...before.keys(), ...after.keys()])].filter((file) => languageOf(file));
  const changed = listIncluded(newView, touched, models);
  const callers = options.everywhere
    ? { files: [...new Set([...newView.files(), ...changed])], isCut: false }
    : findCallers(oldView, newView, changed);
  const files = listIncluded(newView, callers.files, models);
  const current = followData(newView, files.filter(newView.has), models, options);
  const visible = current.located.filter((one) => !isSuppressedByComment(newView, one));
  const old = followData(oldView, visible.length > 0 ? files.filter(oldView.has) : [], models, options);
  const unpaired = subtract(current.located, old.located);
  // Where the old version was not followed to the end, a finding that it lacks may have been there all along.
  const unfinished = new Set([...old.skipped, ...old.limits].map(({ file }) => file));
  const isSure = (one: Located): boolean =>
    !one.finding.flow.some(({ file }) => unfinished.has(file)) ||
    passesChange(oldView, newView, changed, one);
  const fresh = new Set(unpaired.filter(isSure));
  const doubts = unpaired
    .filter((one) => !fresh.has(one))
    .map(({ finding }): Gap => ({
      file: finding.file,
      reason: `${finding.title} at line ${finding.line} may be new: the code before the change was not followed to the end`,
    }));
  const baseline = settingsPath(project, BASELINE);
  const judge = newView.withFiles(new Map([[baseline, oldView.text(baseline) ?? null]]));
  const { vulnerabilities } = toReport(judge, {
    ...current,
    located: visible.filter((one) => fresh.has(one)),
  });
  const labels = new Set(changed.map(project.label));
  const cut: Gap[] = callers.isCut
    ? [
        {
          file: project.label(changed[0] ?? ''),
          reason: `only the first ${MAX_CALLERS} files that may call it were followed`,
        },
      ]
    : [];
  return {
    findings: vulnerabilities,
    suppressions: listNewSuppressions(oldView, newView, touched),
    skipped: current.skipped,
    limits: [
      ...current.limits.filter(({ file }) => options.everywhere || labels.has(file)),
      ...cut,
      ...doubts,
    ],
    files_analyzed: current.analyzed,
  };
}
