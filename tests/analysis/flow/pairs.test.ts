// pairs.txt has a section `=== FILE CWE` for each pair of model-labelled cases, which differ where it says
// «vulnerable¦safe». A section `head.EXTENSION` starts the files of that kind. All are scanned as one project.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { scanFiles } from '../../../electron/analysis/flow/scan.ts';
import { viewOf } from '../../support/analysis.ts';

const written = readFileSync(path.join(import.meta.dirname, 'pairs.txt'), 'utf8');
const sections = [...written.matchAll(/^=== (\S+) ?(\d*)\r?\n([^]*?)(?=^=== |(?![^]))/gm)].map(
  ([, name = '', cwe = '', body = '']) => ({ name, cwe, body }),
);
const pairs = sections.filter(({ cwe }) => cwe).map((pair, index) => ({ ...pair, index }));

function writeCase({ name, body, index }: (typeof pairs)[number], side: 'vulnerable' | 'safe') {
  const extension = path.extname(name);
  const head = /^(django|fastapi)/.test(name)
    ? undefined
    : sections.find((one) => one.name === `head${extension}`);
  const start = extension === '.java' ? `package ${side}${index};\n` : '';
  const text = body.replace(/«(.*?)¦(.*?)»/g, side === 'safe' ? '$2' : '$1');
  return [`${side}${index}/${name}`, start + (head?.body ?? '') + text] as const;
}

const project = await viewOf(
  Object.fromEntries(pairs.flatMap((pair) => [writeCase(pair, 'vulnerable'), writeCase(pair, 'safe')])),
);
const { vulnerabilities } = scanFiles(project, project.files());

it.each(pairs)('tells the vulnerable $name from the safe one', ({ name, cwe, index }) => {
  const sides = ['vulnerable', 'safe'].filter((side) =>
    vulnerabilities.some((one) => one.file === `${side}${index}/${name}` && one.cwe === `CWE-${cwe}`),
  );
  expect(sides).toEqual(['vulnerable']);
});
