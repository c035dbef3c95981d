// A section `=== NAME CWE` of a file in applications/ is a small project, whose files start at `--- PATH`. It is scanned
// twice, with each side of its «vulnerable¦safe» choices. The cases are model-labelled.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { scanFiles } from '../../../electron/analysis/flow/scan.ts';
import { viewOf } from '../../support/analysis.ts';

const folder = path.join(import.meta.dirname, 'applications');

function splitAt(marker: string, text: string) {
  const [, ...parts] = text.split(new RegExp(`^${marker} (.*)\\r?\\n`, 'm'));
  return parts.flatMap((heading, index) => (index % 2 ? [] : [[heading, parts[index + 1]!] as const]));
}

async function isReported(section: string, side: '$1' | '$2', cwe: string) {
  const project = await viewOf(Object.fromEntries(splitAt('---', section.replace(/«(.*?)¦(.*?)»/g, side))));
  const { vulnerabilities, skipped, limits } = scanFiles(project, project.files());
  expect([...skipped, ...limits]).toEqual([]);
  return vulnerabilities.some((one) => one.cwe === `CWE-${cwe}`);
}

describe.each(readdirSync(folder))('%s', (file) => {
  it.each(splitAt('===', readFileSync(path.join(folder, file), 'utf8')))(
    'tells the vulnerable %s from the safe one',
    async (heading, section) => {
      const cwe = heading.split(' ')[1]!;
      expect({
        vulnerable: await isReported(section, '$1', cwe),
        safe: await isReported(section, '$2', cwe),
      }).toEqual({ vulnerable: true, safe: false });
    },
  );
});
