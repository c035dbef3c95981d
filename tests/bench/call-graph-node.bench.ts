// Usage: npm run bench -- call-graph-node SUITE
// Runs each JavaScript program of SUITE in Node, and compares the calls that happen with the call graph. A program is
// a folder with a main.js, or a file directly in SUITE that imports nothing. Prints every difference.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { buildCallGraph } from '../../electron/analysis/calls/project-graph.ts';
import { jobContextOf } from '../support/analysis.ts';
import { traceCalls } from '../support/traced-calls.ts';

const [suite = ''] = process.argv.slice(2);
const list = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.js'));
const read = (...parts: string[]) => readFileSync(path.join(...parts), 'utf8');

function readProgram(file: string) {
  const folder = path.join(suite, path.dirname(file));
  if (path.basename(file) === 'main.js')
    return Object.fromEntries(list(folder).map((each) => [each, read(folder, each)]));
  return path.dirname(file) === '.' && !/\b(require|import)\b/.test(read(suite, file))
    ? { 'main.js': read(suite, file) }
    : undefined;
}

const totals = { right: 0, extra: 0, missed: 0, programs: 0, failed: 0 };
for (const file of list(suite).sort()) {
  const texts = readProgram(file);
  if (!texts) continue;
  const { calls, unattributed, failed } = await traceCalls(texts, 'main.js');
  totals[failed ? 'failed' : 'programs']++;
  if (failed) continue;
  const job = await jobContextOf(texts);
  // A run says nothing of the calls in a function that it never entered, or of who handed one to the event loop.
  const entered = new Set([...unattributed, ...[...calls].flatMap((call) => call.split(' -> '))]);
  const found = buildCallGraph(job.project.files(), job)
    .edges.filter(({ caller }) => caller.endsWith('<module>') || entered.has(caller))
    .map(({ caller, callee }) => ({ callee, call: `${caller} -> ${callee}` }))
    .filter(({ callee, call }) => calls.has(call) || !unattributed.has(callee))
    .map(({ call }) => call);
  const extra = found.filter((call) => !calls.has(call));
  const missed = [...calls].filter((call) => !found.includes(call));
  for (const call of extra) console.log(`${file}: extra  ${call.replaceAll('main.js:', '')}`);
  for (const call of missed) console.log(`${file}: missed ${call.replaceAll('main.js:', '')}`);
  totals.right += found.length - extra.length;
  totals.extra += extra.length;
  totals.missed += missed.length;
}

const { right, extra, missed, programs, failed } = totals;
const share = (wrong: number) =>
  `${((100 * right) / (right + wrong)).toFixed(1)}% (${right}/${right + wrong})`;
console.log(
  `\n${programs} programs ran and ${failed} threw. Precision ${share(extra)}, recall ${share(missed)}.`,
);
