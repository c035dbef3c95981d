// Usage: npm run bench -- call-graph SUITE
// SUITE holds one folder per case, each with a callgraph.json: micro-benchmark/snippets of vitsalis/PyCG, or
// benchmarks/javascript/swarm_js of secure-software-engineering/SWARM-CG. Prints every difference.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { CallNode } from '../../shared/call-graph.ts';
import { buildCallGraph } from '../../electron/analysis/calls/project-graph.ts';
import { jobContextOf } from '../support/analysis.ts';

const [suite = ''] = process.argv.slice(2);
const list = (folder: string) => readdirSync(folder, { recursive: true, encoding: 'utf8' });

/** The suites write `pkg.mod.Class.method`, and number lambdas where Lathe names them: all count as one here. */
function spell({ file, name, line }: CallNode, texts: Record<string, string>) {
  const module = file.replace(/(\/?__init__)?\.\w+$/, '').replaceAll('/', '.');
  if (name === '<module>') return module;
  const own = name.slice(name.lastIndexOf('.') + 1);
  const isLambda =
    own.startsWith('<') ||
    new RegExp(`\\b${own.replace(/\W/g, '.')} = (lambda|\\(.*=>)`).test(texts[file]!.split('\n')[line - 1]!);
  return `${module}.${isLambda ? `${name.slice(0, -own.length)}<lambda>` : name}`;
}

const totals = { right: 0, extra: 0, missed: 0, outside: 0, cases: 0, exact: 0 };
for (const answer of list(suite)
  .filter((file) => path.basename(file) === 'callgraph.json')
  .sort()) {
  const folder = path.join(suite, path.dirname(answer));
  const sources = list(folder).filter((file) => /\.(py|js)$/.test(file));
  const texts = Object.fromEntries(
    sources.map((file) => [file, readFileSync(path.join(folder, file), 'utf8')]),
  );
  const job = await jobContextOf(texts);
  const { nodes, edges } = buildCallGraph(job.project.files(), job);
  const names = new Map(nodes.map((node) => [node.id, spell(node, texts)]));
  const found = new Set(edges.map(({ caller, callee }) => `${names.get(caller)} -> ${names.get(callee)}`));

  const modules = sources.map((file) => file.split(/[./]/)[0]);
  const isInside = (name: string) => modules.includes(name.split('.')[0]);
  const truth = JSON.parse(readFileSync(path.join(suite, answer), 'utf8')) as Record<string, string[]>;
  const pairs = Object.entries(truth).flatMap(([caller, callees]) =>
    callees.map((callee) => [caller, callee]),
  );
  const inside = pairs.filter((pair) => pair.every(isInside));
  const expected = new Set(
    inside.map((pair) => pair.join(' -> ').replace(/<(lambda|arrow)\d+>/g, '<lambda>')),
  );

  const extra = [...found].filter((edge) => !expected.has(edge));
  const missed = [...expected].filter((edge) => !found.has(edge));
  for (const edge of extra) console.log(`${path.dirname(answer)}: extra  ${edge}`);
  for (const edge of missed) console.log(`${path.dirname(answer)}: missed ${edge}`);
  totals.right += found.size - extra.length;
  totals.extra += extra.length;
  totals.missed += missed.length;
  totals.outside += pairs.length - inside.length;
  totals.cases++;
  totals.exact += Number(extra.length + missed.length === 0);
}

const { right, extra, missed, outside, cases, exact } = totals;
const share = (wrong: number) =>
  `${((100 * right) / (right + wrong)).toFixed(1)}% (${right}/${right + wrong})`;
console.log(`\n${exact} of ${cases} cases exact. Precision ${share(extra)}, recall ${share(missed)}.`);
console.log(
  `Recall if edges to built-ins and libraries, which Lathe does not list, count as missed: ${share(missed + outside)}.`,
);
