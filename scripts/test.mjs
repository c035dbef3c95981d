import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { bundleRenderer } from './bundle-renderer.mjs';
import { startVirtualDisplay } from './setup/display.mjs';
import { ensureElectron } from './setup/electron.mjs';
import { setUp } from './setup/index.mjs';
import { ROOT, runForeground } from './setup/run.mjs';

const REPORT = path.join(ROOT, '.cache', `test-report-${process.pid}.json`);

/** A file that failed to load, or an error outside any test, counts as a failure too. */
function summarise(exitCode) {
  const report = existsSync(REPORT) ? JSON.parse(readFileSync(REPORT, 'utf8')) : { testResults: [] };
  rmSync(REPORT, { force: true });
  let [passed, failed] = [0, 0];
  for (const file of report.testResults) {
    const count = (status) => file.assertionResults.filter((result) => result.status === status).length;
    passed += count('passed');
    failed += Math.max(count('failed'), file.status === 'failed' ? 1 : 0);
  }
  return `${passed} passed, ${Math.max(failed, exitCode === 0 ? 0 : 1)} failed`;
}

setUp('desktop', 'test');
ensureElectron();
await bundleRenderer();
const display = process.platform === 'linux' ? await startVirtualDisplay() : undefined;
const vitest = path.join(ROOT, 'node_modules/vitest/vitest.mjs');
const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${REPORT}`];
process.exitCode = await runForeground(
  process.execPath,
  [vitest, 'run', ...reporters, ...process.argv.slice(2)],
  {
    cwd: ROOT,
    env: { ...process.env, ...display?.env },
  },
);
display?.stop();
console.log(summarise(process.exitCode));
