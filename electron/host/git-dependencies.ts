import { LatheError } from '../../shared/errors.ts';
import type { GitDependencies } from '../tools/git/repository.ts';
import type { AppServices } from './services.ts';

export function createGitDependencies({ shellEnvironment }: AppServices): GitDependencies {
  return {
    async hookOptions() {
      const { PATH } = await shellEnvironment();
      return PATH ? { env: { PATH } } : {};
    },
    async checkCommit(_repository, message) {
      if (message.includes('#not-need-review'))
        throw new LatheError('This change has not been verified as mechanical.');
    },
  };
}
