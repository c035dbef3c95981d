// Fits tests to the project: its framework, where tests go, and how the code under test is imported.
import path from 'node:path';
import { LatheError } from '../../../../shared/errors.ts';
import type { ProjectView } from '../../index/project-view.ts';
import { findExport, isCommonJs } from '../exports.ts';
import type { Source } from '../run/machine.ts';
import type { Target } from '../sources.ts';
import type { Suite } from './cases.ts';
import { canName, writeJavaScriptTests } from './javascript.ts';
import { writePythonTests } from './python.ts';

export type Framework = 'pytest' | 'unittest' | 'vitest' | 'node:test';

const isPython = ({ module }: Source): boolean => module.language === 'python';
const resolveLabel = (project: ProjectView, label: string): string =>
  path.resolve(project.roots[0] ?? '', label);

export function chooseFramework(project: ProjectView, source: Source, wanted?: Framework): Framework {
  const isForPython = wanted === 'pytest' || wanted === 'unittest';
  if (wanted && isForPython !== isPython(source)) {
    throw new LatheError(
      `${wanted} cannot test ${source.file}. Use ${isPython(source) ? 'pytest or unittest' : 'vitest or node:test'}.`,
    );
  }
  if (wanted ?? isPython(source)) return wanted ?? 'pytest';
  const folders = source.file.split('/').map((_, at, parts) => parts.slice(0, at).join('/'));
  const usesVitest = folders.some((folder) =>
    project.text(resolveLabel(project, path.join(folder, 'package.json')))?.includes('"vitest"'),
  );
  return usesVitest || /\.[cm]?[jt]sx$|\.[cm]?ts$/.test(source.file) ? 'vitest' : 'node:test';
}

/** From the project's root, or from the folder above a package that stands elsewhere, as in `src/shop/__init__.py`. */
function nameModule(project: ProjectView, file: string): string {
  const parts = file.replace(/(\/__init__)?\.py\w?$/, '').split('/');
  const isPackage = (depth: number): boolean =>
    project.has(resolveLabel(project, [...parts.slice(0, depth), '__init__.py'].join('/')));
  const unusable = parts.findLastIndex((part) => !/^[\p{L}_][\p{L}\p{N}_]*$/u.test(part));
  if (unusable === parts.length - 1)
    throw new LatheError(`${file} cannot be imported by a test: its name is not an identifier.`);
  const start = parts[0] === 'src' && !isPackage(1) && isPackage(2) ? 1 : 0;
  return parts.slice(Math.max(start, unusable + 1)).join('.');
}

/** A name that no file has yet. */
export function suggestTestFile(
  project: ProjectView,
  source: Source,
  framework: Framework,
  topic = '',
): string {
  const { dir, name, ext } = path.posix.parse(source.file);
  const stem =
    (name === '__init__' ? path.posix.basename(dir) : name) +
    (topic && `${isPython(source) ? '_' : '.'}${topic.replace(/\W+/g, '_')}`);
  const hasTestsFolder = project.filesUnder(resolveLabel(project, 'tests')).length > 0;
  const needsModule = framework === 'vitest' && (ext === '.cjs' || ext === '.cts');
  const extension =
    needsModule || (ext === '.js' && framework === 'node:test' && !isCommonJs(source))
      ? '.mjs'
      : ext.replace(/x$/, '');
  for (let number = 1; ; number++) {
    const numbered = number > 1 ? `${stem}_${number}` : stem;
    const file = isPython(source)
      ? `${hasTestsFolder ? 'tests/' : ''}test_${numbered}.py`
      : path.posix.join(dir, `${numbered}.test${extension}`);
    if (!project.has(resolveLabel(project, file))) return file;
  }
}

export const isImportable = ({ source, name }: Target): boolean =>
  isPython(source) || (name !== 'default' && !!findExport(source, name.split('.')[0] ?? ''));

/** Leaves out the cases that a test file could not spell. */
export function keepWritable(suite: Suite): Suite {
  const { subject, cases } = suite;
  return isPython(subject.source)
    ? suite
    : { subject, cases: isImportable(subject) ? cases.filter((test) => canName(test, subject)) : [] };
}

export function writeTests(
  project: ProjectView,
  source: Source,
  suites: readonly Suite[],
  options: { framework: Framework; isTable: boolean; testFile: string },
): string {
  const { framework } = options;
  if (framework === 'vitest' || framework === 'node:test')
    return writeJavaScriptTests(suites, source, { ...options, framework });
  return writePythonTests(suites, { ...options, framework, nameModule: (file) => nameModule(project, file) });
}
