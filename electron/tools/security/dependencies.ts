import { stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import {
  SEVERITIES,
  type CheckedDependency,
  type DependencyReport,
  type Vulnerability,
} from '../../../shared/security.ts';
import { plural } from '../../../shared/text.ts';
import type { Dependency } from '../../analysis/dependencies/collect.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import { listRows, warnOfGaps } from '../intel/inputs.ts';
import { rateScore, scoreVector } from './cvss.ts';
import { askOsv, type Advisory, type Osv, type OsvAnswers } from './osv.ts';

const RATINGS = [...SEVERITIES, 'unknown'] as const;

function toVulnerability(advisory: Advisory, name: string): Vulnerability {
  const { id, aliases, summary, details, affected } = advisory;
  const stated = advisory.database_specific?.severity?.toLowerCase().replace('moderate', 'medium');
  const [score] = advisory.severity.flatMap((rating) => scoreVector(rating.score) ?? []);
  const ranges = affected
    .filter((one) => one.package?.name.toLowerCase() === name.toLowerCase())
    .flatMap((one) => one.ranges);
  return {
    id,
    aliases,
    summary: summary ?? details ?? '',
    severity:
      SEVERITIES.find((severity) => severity === stated) ??
      (score === undefined ? 'unknown' : rateScore(score)),
    fixed_versions: [
      ...new Set(
        ranges
          .filter(({ type }) => type !== 'GIT')
          .flatMap(({ events }) => events.flatMap(({ fixed }) => fixed ?? [])),
      ),
    ],
  };
}

/** Several databases may describe one flaw under ids that are each other's aliases. The best rated is kept. */
function listVulnerabilities(advisories: Advisory[], name: string): Vulnerability[] {
  const all = advisories
    .map((one) => toVulnerability(one, name))
    .sort((a, b) => RATINGS.indexOf(a.severity) - RATINGS.indexOf(b.severity));
  const seen = new Set<string>();
  return all.filter(({ id, aliases }) => {
    const isNew = ![id, ...aliases].some((one) => seen.has(one));
    for (const one of [id, ...aliases]) seen.add(one);
    return isNew;
  });
}

function toChecked(
  { name, version, range, ecosystem, isDev, files }: Dependency,
  advisories: Advisory[] | undefined,
  failure: string,
): CheckedDependency {
  const basics = { name, version: version ?? range ?? '*', ecosystem, dev: isDev, files };
  if (!advisories)
    return {
      ...basics,
      status: 'not checked',
      reason: version ? failure : 'no exact version, and no lock file gives one',
      vulnerabilities: [],
    };
  const vulnerabilities = listVulnerabilities(advisories, name);
  return {
    ...basics,
    status: vulnerabilities.length > 0 ? 'vulnerable' : 'no known vulnerabilities',
    vulnerabilities,
  };
}

function describe(dependencies: CheckedDependency[], manifests: string[]): string {
  const having = (status: CheckedDependency['status']): CheckedDependency[] =>
    dependencies.filter((one) => one.status === status);
  const reasons = [...new Set(having('not checked').map(({ reason }) => reason))];
  const rows = having('vulnerable').flatMap(({ name, version, vulnerabilities }) =>
    vulnerabilities.map(
      ({ id, severity, summary, fixed_versions: fixed }) =>
        `${name} ${version}: ${id} (${severity}) ${summary.split('\n')[0]}${fixed.length > 0 ? ` Fixed in ${fixed.join(', ')}.` : ''}`,
    ),
  );
  const checked = dependencies.length - having('not checked').length;
  return [
    `${plural(dependencies.length, 'dependency', 'dependencies')} in ${plural(manifests.length, 'file')}.${checked > 0 ? ` Of the ${checked} checked, ${having('vulnerable').length} have known vulnerabilities.` : ''}`,
    ...reasons.map(
      (reason) =>
        `${having('not checked').filter((one) => one.reason === reason).length} not checked: ${reason}.`,
    ),
    ...listRows('', rows, 60),
  ].join('\n');
}

function spellTarget(input: { path?: string | null; project_root?: string | null }): string {
  return input.path && path.isAbsolute(input.path)
    ? input.path
    : path.join(input.project_root ?? '.', input.path ?? '.');
}

export function defineDependencyScan(analysis: Analysis, openOsv: () => Promise<Osv>): Tool {
  return defineTool({
    name: 'scan_dependencies',
    verb: 'Scan',
    description:
      'Lists the dependencies in manifests and lock files (npm, pnpm, yarn, pip, Poetry, uv, Maven, Gradle, Go, Cargo) and asks OSV for known vulnerabilities. Sends their names and versions to OSV.',
    input: z.object({
      path: z.string().nullish().describe('A folder or one manifest'),
      project_root: z.string().nullish(),
      scan_vulnerabilities: z.boolean().default(true),
      include_dev: z.boolean().default(true),
      timeout: z.number().positive().max(600).default(30).describe('Seconds to wait for OSV'),
    }),
    touches: (input) => ({ reads: [spellTarget(input)] }),
    async run(input, context) {
      const target = context.workspace.resolve(spellTarget(input));
      const stats = await stat(target).catch(() => undefined);
      if (!stats)
        throw new LatheError(`${context.workspace.label(target)} does not exist.`, { code: 'not-found' });
      const view = stats.isDirectory() ? { folder: target } : { include: [target] };
      const { manifests, skipped, ...found } = await analysis.run(
        'readDependencies',
        { target },
        context,
        view,
      );
      const wanted = found.dependencies.filter(({ isDev }) => input.include_dev || !isDev);
      const exact = wanted.flatMap((one) =>
        one.version && input.scan_vulnerabilities ? [{ ...one, version: one.version, of: one }] : [],
      );
      const deadline = AbortSignal.any([
        context.signal,
        AbortSignal.timeout(Math.ceil(input.timeout * 1000)),
      ]);
      const answers: OsvAnswers =
        exact.length > 0
          ? await askOsv(await openOsv(), exact, deadline)
          : { advisories: [], isCached: false };
      context.signal.throwIfAborted();
      const failure = answers.failure
        ? `OSV could not be asked: ${answers.failure}`
        : 'scan_vulnerabilities is false';
      const advisories = new Map(exact.map((one, index) => [one.of, answers.advisories[index]]));
      const dependencies = wanted.map((one) => toChecked(one, advisories.get(one), failure));
      const count = (status: CheckedDependency['status']): number =>
        dependencies.filter((one) => one.status === status).length;
      const [vulnerable, unchecked] = [count('vulnerable'), count('not checked')];
      const all = dependencies.flatMap(({ vulnerabilities }) => vulnerabilities);
      warnOfGaps({ skipped }, context);
      if (answers.failure) context.warn(`${failure}. What it did not answer is not checked.`);
      if (manifests.length === 0) context.warn('No manifest or lock file was read.');
      const isWhole = unchecked === 0 && skipped.length === 0 && manifests.length > 0;
      const status = isWhole ? 'checked' : unchecked < dependencies.length ? 'partly checked' : 'not checked';
      return {
        text: describe(dependencies, manifests),
        data: {
          status,
          total_dependencies: dependencies.length,
          vulnerable_count: vulnerable,
          unchecked_count: unchecked,
          severity_summary: Object.fromEntries(
            RATINGS.map((rating) => [rating, all.filter(({ severity }) => severity === rating).length]),
          ),
          dependencies,
          manifests,
          skipped,
        } satisfies DependencyReport,
        outcome: status === 'not checked' ? status : `${vulnerable} of ${dependencies.length} vulnerable`,
        cached: answers.isCached,
      };
    },
  });
}
