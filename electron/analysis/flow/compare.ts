// What a change does to security: the findings that it adds, and what it adds that would hide findings.
import {
  BASELINE,
  PROJECT_MODELS,
  type ChangeScan,
  type Gap,
  type Suppression,
} from '../../../shared/security.ts';
import type { ProjectView } from '../index/project-view.ts';
import { languageOf } from '../languages/index.ts';
import { findCallers, MAX_CALLERS } from './callers.ts';
import type { Located } from './findings.ts';
import { followData, listIncluded, loadProjectModels, toReport, type ScanOptions } from './scan.ts';
import { isSuppressedByComment, listSuppressingComments, settingsPath } from './suppressions.ts';

type Texts = ReadonlyMap<string, string | null>;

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
