// Usage: npm run bench -- call-graph-scale FOLDER [EDGES.json]
// Time, memory and confidence of the call graph of a real project.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { buildCallGraph } from '../../electron/analysis/calls/project-graph.ts';
import { jobContextOf, viewOfFolder } from '../support/analysis.ts';
import { measure } from './support/measure.ts';

const [folder = '', output] = process.argv.slice(2);
const project = await viewOfFolder(path.resolve(folder));
const files = project.files();
const deadline = Date.now() + 120_000;
const job = { ...(await jobContextOf({})), project, isOutOfTime: () => Date.now() > deadline };
const { value: graph, cpuMs } = await measure(() => buildCallGraph(files, job));
const lines = files.reduce((sum, file) => sum + (project.text(file)?.split('\n').length ?? 0), 0);
const counts = new Map<number, number>();
for (const { confidence } of graph.edges) counts.set(confidence, (counts.get(confidence) ?? 0) + 1);

console.log(
  `${files.length} files, ${lines} lines: ${(cpuMs / 1000).toFixed(1)} s CPU, ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`,
);
console.log(
  `${graph.nodes.length} functions, ${graph.edges.length} edges, ${graph.unresolvedCalls} unresolved calls`,
);
console.log(
  'By confidence:',
  [...counts]
    .sort(([a], [b]) => b - a)
    .map((row) => row.join(': '))
    .join(', '),
);
for (const limit of graph.limits.slice(0, 3)) console.log(limit);
if (output) writeFileSync(output, JSON.stringify(graph.edges));
