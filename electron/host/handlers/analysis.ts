import { basename } from 'node:path';
import type { HealthReport } from '../../../shared/health.ts';
import type { analysisCalls, AnalysisProgress } from '../../../shared/protocol/analysis.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { RunOptions } from '../../analysis/jobs/analysis.ts';
import type { LiveIndex } from '../live-index.ts';
import type { HostServices, Project } from '../services.ts';

export function analysisHandlers({ project, events }: HostServices): Handlers<typeof analysisCalls> {
  const onProgress = (progress: AnalysisProgress): void => events.emit('analysis/progress', progress);
  const resolveFolder = (folder?: string): string | undefined =>
    folder && project().workspace.resolve(folder);
  const followed = new WeakMap<Project, LiveIndex>();

  async function liveIndex(): Promise<LiveIndex> {
    const { followIndex } = await import('../live-index.ts');
    const index = followed.get(project()) ?? followIndex(project(), events);
    followed.set(project(), index);
    return index;
  }

  function openDocument(spelling: string, text?: string): { path: string; options: RunOptions } {
    const file = project().workspace.resolve(spelling);
    const overlay = new Map(text === undefined ? [] : [[file, text.replaceAll('\r\n', '\n')]]);
    return { path: file, options: { include: [file], overlay, listing: followed.get(project())?.listing() } };
  }

  async function review(folder: string | undefined, signal: AbortSignal): Promise<HealthReport> {
    const { runReview } = await import('../../analysis/metrics/run-review.ts');
    const { analysis, workspace } = project();
    return runReview(analysis, { workspace, signal }, { folder: resolveFolder(folder), onProgress });
  }

  return {
    'analysis/status': async () => (await liveIndex()).status(),
    'analysis/set-indexing': async ({ on }) => (await liveIndex()).setIndexing(on),
    'analysis/health': ({ folder }, signal) => review(folder, signal),
    async 'analysis/health-page'({ folder }, signal) {
      const { renderPage } = await import('../../tools/review/page.ts');
      const title = basename(project().workspace.resolve(folder ?? '.'));
      return { name: `${title}-health.html`, html: renderPage(title, await review(folder, signal)) };
    },
    'analysis/imports'(params, signal) {
      const folder = resolveFolder(params.folder);
      return project().analysis.run('graphImports', { folder }, { signal }, { folder, onProgress });
    },
    'analysis/outline'(params, signal) {
      const { path, options } = openDocument(params.path, params.text);
      return project().analysis.run('outlineFile', { path }, { signal }, { ...options, standalone: true });
    },
    'analysis/definition'({ line, column, ...params }, signal) {
      const { path, options } = openDocument(params.path, params.text);
      return project().analysis.run('findDefinitionsAt', { path, line, column }, { signal }, options);
    },
    'analysis/references'({ line, column, ...params }, signal) {
      const { path, options } = openDocument(params.path, params.text);
      return project().analysis.run('findReferencesAt', { path, line, column }, { signal }, options);
    },
    'analysis/compare': ({ files }, signal) =>
      project().analysis.run('compareFunctions', { files }, { signal }, { standalone: true }),
  };
}
