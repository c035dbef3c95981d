// Scores the security scan on a checkout of the OWASP Benchmark, for Python or for Java. It only reads the files.
// Usage: npm run bench -- owasp CORPUS [CATEGORY]
// With a category, lists the cases of that category that were judged wrongly.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { scanFiles } from '../../electron/analysis/flow/scan.ts';
import { viewOfFolder } from '../support/analysis.ts';

const [folder = '.', shown] = process.argv.slice(2);
const root = path.resolve(folder);
const answers = readdirSync(root).find((name) => /^expectedresults.*\.csv$/.test(name));
if (!answers) throw new Error(`${root} has no expectedresults-*.csv.`);

const project = await viewOfFolder(root);
const started = performance.now();
const report = scanFiles(project, project.files());
const seconds = (performance.now() - started) / 1000;

// As in OWASP's own scoring, a case counts as reported when a finding with its CWE stands in its file.
const reported = new Set(report.vulnerabilities.map(({ file, cwe }) => `${path.parse(file).name} ${cwe}`));
const cases = readFileSync(path.join(root, answers), 'utf8')
  .split(/\r?\n/)
  .filter((line) => line && !line.startsWith('#'))
  .map((line) => line.split(','))
  .map(([name, category, real, cwe]) => ({
    name,
    category,
    isReal: real === 'true',
    isReported: reported.has(`${name} CWE-${cwe}`),
  }));

const rows = [...new Set(cases.map(({ category }) => category))].sort().map((category) => {
  const count = (isReal: boolean, isReported: boolean) =>
    cases.filter((one) => one.category === category && one.isReal === isReal && one.isReported === isReported)
      .length;
  const [found, missed, falseAlarms, quiet] = [
    count(true, true),
    count(true, false),
    count(false, true),
    count(false, false),
  ];
  return {
    category,
    found,
    missed,
    falseAlarms,
    quiet,
    score: 100 * (found / (found + missed) - falseAlarms / (falseAlarms + quiet)),
  };
});
console.table(rows.map((row) => ({ ...row, score: Number(row.score.toFixed(1)) })));
console.log(`Score ${(rows.reduce((sum, row) => sum + row.score, 0) / rows.length).toFixed(1)}`);
console.log(
  `${report.files_analyzed} files in ${seconds.toFixed(1)} s; ${report.skipped.length} skipped, ${report.limits.length} limits reached`,
);
for (const { name, category, isReal, isReported } of cases) {
  if ((shown === category || shown === 'all') && isReal !== isReported)
    console.log(category, name, isReal ? 'missed' : 'false alarm');
}
