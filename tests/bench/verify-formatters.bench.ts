// Judges each file that a formatter changed, by itself, within its project. AFTER is a formatted copy of BEFORE.
// Usage: npm run bench -- verify-formatters BEFORE AFTER
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { decodeText } from '../../electron/files/text.ts';
import { review } from '../analysis/equivalence/support.ts';
import { viewOfFolder } from '../support/analysis.ts';

const [first = '', second = ''] = process.argv.slice(2).map((folder) => path.resolve(folder));
const project = await viewOfFolder(first);
let [changed, recognised] = [0, 0];
for (const file of project.files()) {
  const name = path.relative(first, file);
  const [before, after] = [file, path.join(second, name)].map((each) => decodeText(readFileSync(each)).text);
  if (before === after) continue;
  changed++;
  const { verdict, residual } = await review({ [name]: before! }, { [name]: after! }, project);
  if (verdict === 'mechanical') recognised++;
  else console.log(`  ${verdict} ${residual[0]?.file}:${residual[0]?.line} ${residual[0]?.reason}`);
}
console.log(
  `${recognised} of ${changed} reformatted files recognised (${((100 * recognised) / changed).toFixed(1)}%)`,
);
