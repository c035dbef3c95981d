import './workspace.css';
import type { ReactNode } from 'react';
import type { GitMark } from '../../shared/protocol/git.ts';
import type { Tone } from '../ui/index.ts';

const MARKS: Record<GitMark, { letter: string; tone: Tone }> = {
  modified: { letter: 'M', tone: 'warning' },
  added: { letter: 'A', tone: 'success' },
  untracked: { letter: 'U', tone: 'success' },
  renamed: { letter: 'R', tone: 'accent' },
  deleted: { letter: 'D', tone: 'danger' },
  conflicted: { letter: '!', tone: 'danger' },
};

/** What git says of a file. A folder that holds such files gets a dot. */
export function Mark({ mark, isFolder }: { mark: GitMark; isFolder?: boolean }): ReactNode {
  return (
    <span className={`git-mark tone-${MARKS[mark].tone}`} title={mark}>
      {isFolder ? '•' : MARKS[mark].letter}
    </span>
  );
}
