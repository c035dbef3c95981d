// The main process's side of a project scan: a large project is shared out among several workers.
import { availableParallelism } from 'node:os';
import { compareFindings, type Finding, type Gap, type ScanReport } from '../../../shared/security.ts';
import type { Analysis, Caller, RunOptions } from '../jobs/analysis.ts';
import type { ProjectScan } from './jobs.ts';

/** Each worker parses what its share imports, so less than this is not worth sharing. */
const CHARACTERS_PER_SHARE = 2_000_000;
const MAX_SHARES = 3;

/** Two shares can reach the same sink, or the same limit, in a file that both import. */
function mergeLists<Item>(lists: Item[][], keyOf: (item: Item) => string): Item[] {
  return [...new Map(lists.flat().map((item) => [keyOf(item), item])).values()];
}

export async function runScan(
  analysis: Analysis,
  scan: ProjectScan,
  caller: Caller,
  options: RunOptions,
): Promise<ScanReport> {
  const isNarrowed = Boolean(scan.entryPoints?.length) || scan.maxFiles !== undefined;
  const characters = isNarrowed ? 0 : await analysis.run('measureSources', scan, caller, options);
  const count = Math.max(
    1,
    Math.min(Math.floor(characters / CHARACTERS_PER_SHARE), availableParallelism(), MAX_SHARES),
  );
  if (count === 1) return analysis.run('scanProject', scan, caller, options);
  const done = new Map<number, [done: number, total: number]>();
  const sum = (side: 0 | 1): number => [...done.values()].reduce((total, pair) => total + pair[side], 0);
  const reports = await Promise.all(
    Array.from({ length: count }, (_, index) => {
      const onProgress: RunOptions['onProgress'] = (progress) => {
        done.set(index, [progress.done ?? 0, progress.total ?? 0]);
        options.onProgress?.({ ...progress, done: sum(0), total: sum(1) });
        caller.progress?.(`${progress.message} (${sum(0)} of ${sum(1)})`);
      };
      return analysis.run('scanProject', { ...scan, share: { index, count } }, caller, {
        ...options,
        onProgress,
      });
    }),
  );
  const findingKey = ({ fingerprint, file, line }: Finding): string => `${fingerprint} ${file} ${line}`;
  const gapKey = ({ file, reason }: Gap): string => `${file} ${reason}`;
  return {
    vulnerabilities: mergeLists(
      reports.map((report) => report.vulnerabilities),
      findingKey,
    ).sort(compareFindings),
    suppressed: mergeLists(
      reports.map((report) => report.suppressed),
      findingKey,
    ).sort(compareFindings),
    files_analyzed: reports.reduce((total, report) => total + report.files_analyzed, 0),
    skipped: reports.flatMap((report) => report.skipped),
    limits: mergeLists(
      reports.map((report) => report.limits),
      gapKey,
    ),
  };
}
