import { test } from 'vitest';
import { doMainJob } from '../support/main-job.ts';

test('a fix is asked for, reviewed by the hunk, tested in the terminal, and undone after a restart', () =>
  doMainJob());
