import { describeError, errorCode } from '../../shared/errors.ts';
import { report } from './output.ts';
import { createProgram } from './program.ts';

// A reader such as `head`, or the terminal, may go away before the output ends, and the work should still finish.
process.stdout.on('error', (error) => {
  if (!['EPIPE', 'EIO'].includes(errorCode(error) ?? '')) throw error;
});

createProgram()
  .parseAsync(process.argv, { from: 'node' })
  .catch((error: unknown) => {
    report(describeError(error), 'red');
    process.exitCode = 1;
  });
