import { MECHANICAL_TAG } from '../../shared/protocol/review.ts';
import type { GitDependencies } from '../tools/git/repository.ts';
import type { AppServices, Project } from './services.ts';

export function createGitDependencies(
  { shellEnvironment }: AppServices,
  project: () => Project,
): GitDependencies {
  return {
    async hookOptions() {
      const { PATH } = await shellEnvironment();
      return PATH ? { env: { PATH } } : {};
    },
    async checkCommit(repository, message, caller) {
      if (!message.includes(MECHANICAL_TAG)) return;
      const { requireHonestTag } = await import('../tools/verify/tag.ts');
      await requireHonestTag({ analysis: project().analysis, caller }, repository, message);
    },
  };
}
