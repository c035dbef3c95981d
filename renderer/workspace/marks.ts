import type { GitMark } from '../../shared/protocol/git.ts';
import type { Tone } from '../ui/index.ts';

export const MARKS: Record<GitMark, { letter: string; tone: Tone }> = {
  modified: { letter: 'M', tone: 'warning' },
  added: { letter: 'A', tone: 'success' },
  untracked: { letter: 'U', tone: 'success' },
  renamed: { letter: 'R', tone: 'accent' },
  deleted: { letter: 'D', tone: 'danger' },
  conflicted: { letter: '!', tone: 'danger' },
};
