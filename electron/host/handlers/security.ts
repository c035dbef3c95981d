import { stat } from 'node:fs/promises';
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { securityCalls } from '../../../shared/protocol/security.ts';
import type { ScanReport } from '../../../shared/security.ts';
import type { ChangedText } from '../../analysis/flow/jobs.ts';
import type { RunOptions } from '../../analysis/jobs/analysis.ts';
import { decodeText, isBinary } from '../../files/text.ts';
import { isInside } from '../../files/workspace.ts';
import { openRepository, requireCommit } from '../../git/repository.ts';
import { readChanges, type Version } from '../../git/trees.ts';
import { scanEdits, takeGateScan } from '../../tools/security/review.ts';
import { callerFor } from '../analysis-caller.ts';
import type { HostServices } from '../services.ts';
import { projectOf } from '../worktrees/checkouts.ts';

const MAX_SCAN_SECONDS = 3600;

async function readChangesSince(root: string, revision: string, signal: AbortSignal): Promise<ChangedText[]> {
  const { top } = await openRepository(root, signal);
  const changes = await readChanges(top, await requireCommit(root, revision), 'work tree', signal);
  const toText = (version?: Version): string | null =>
    version?.bytes && version.mode.startsWith('100') && !isBinary(version.bytes)
      ? decodeText(version.bytes).text
      : null;
  return changes
    .map(({ name, before, after }) => ({
      path: path.join(top, name),
      before: toText(before),
      after: toText(after),
    }))
    .filter((change) => isInside(root, change.path));
}

export function answerSecurityCalls({ project, events }: HostServices): Handlers<typeof securityCalls> {
  return {
    async 'security/scan'({ path: spelling, since, confidence: threshold }, signal): Promise<ScanReport> {
      const { analysis, workspace } = project();
      const target = spelling === undefined ? undefined : workspace.resolve(spelling);
      const stats = await stat(target ?? workspace.root).catch(() => undefined);
      if (!stats) throw new LatheError(`${spelling} does not exist.`, { code: 'not-found' });
      const caller = await callerFor(project(), signal);
      const options: RunOptions = {
        ...(stats.isDirectory() ? { folder: target } : { include: [target ?? ''] }),
        seconds: MAX_SCAN_SECONDS,
        onProgress: (progress) => events.emit('analysis/progress', progress),
      };
      if (since === undefined) return analysis.run('scanProject', { target, threshold }, caller, options);
      const files = (await readChangesSince(workspace.root, since, signal)).filter((file) =>
        caller.files?.mayRead(file.path),
      );
      const { findings, suppressions, ...rest } = await analysis.run(
        'scanChange',
        { files, threshold, everywhere: true },
        caller,
        options,
      );
      const vulnerabilities = findings.filter(
        ({ flow }) => !target || flow.some(({ file }) => isInside(target, workspace.resolve(file))),
      );
      return { vulnerabilities, suppressed: [], ...rest, new_suppressions: suppressions };
    },
    async 'security/review'({ files }, signal) {
      const holder = projectOf(project(), files);
      const { analysis, workspace } = holder;
      const texts = files.map((file) => ({ ...file, path: workspace.resolve(file.path) }));
      return takeGateScan(analysis, texts) ?? scanEdits(analysis, texts, await callerFor(holder, signal));
    },
  };
}
