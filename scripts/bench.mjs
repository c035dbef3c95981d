// Runs tests/bench/NAME.bench.ts. A benchmark that takes arguments says so in a comment of the form
// `Usage: npm run bench -- NAME CORPUS [OPTIONAL]`, and is left out when no name is given.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setUp } from './setup/index.mjs';
import { fail, ROOT, runForeground } from './setup/run.mjs';

const FOLDER = path.join(ROOT, 'tests/bench');
const SUFFIX = '.bench.ts';

const sourceOf = (name) => path.join(FOLDER, name + SUFFIX);

/** The usage line of a benchmark that cannot run without arguments. */
function findRequiredUsage(name) {
  const usage = /Usage: `?(npm run (?:-s )?bench -- \S+)(.*?)`?(?: \*\/)?$/m.exec(
    readFileSync(sourceOf(name), 'utf8'),
  );
  return usage && /\w/.test(usage[2].replace(/\[.*\]/, '')) ? usage[1] + usage[2] : undefined;
}

async function runBenchmark(name, args) {
  const folder = path.join(ROOT, '.cache/bench', name);
  rmSync(folder, { recursive: true, force: true });
  const script = await bundleScript(sourceOf(name), folder);
  return runForeground(process.execPath, ['--expose-gc', script, ...args], { cwd: process.env.INIT_CWD });
}

const names = readdirSync(FOLDER)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => path.basename(file, SUFFIX));
const [wanted, ...args] = process.argv.slice(2);
if (wanted && !names.includes(wanted))
  fail(`There is no benchmark "${wanted}". Choose from: ${names.join(', ')}.`);

setUp();
const { bundleNode, bundleScript } = await import('./bundle-node.mjs');
await bundleNode();

if (wanted) process.exitCode = await runBenchmark(wanted, args);
else {
  for (const name of names.filter((name) => !findRequiredUsage(name))) {
    console.log(`\n== ${name}`);
    if ((await runBenchmark(name, [])) !== 0) process.exitCode = 1;
  }
  const usages = names.map(findRequiredUsage).filter(Boolean);
  if (usages.length > 0) console.log(`\nNot run, as they need a corpus:\n  ${usages.join('\n  ')}`);
}
