// Each fixture is a small project. A line that must be reported ends with a comment `finds` and its CWEs, and no other
// line may be. The cases are model-labelled.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { scanFiles } from '../../../electron/analysis/flow/scan.ts';
import { viewOf } from '../../support/analysis.ts';

function readProject(language: string) {
  const folder = path.join(import.meta.dirname, 'fixtures', language);
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => statSync(path.join(folder, name)).isFile());
  return Object.fromEntries(
    files.map((name) => [name.replaceAll(path.sep, '/'), readFileSync(path.join(folder, name), 'utf8')]),
  );
}

describe.each(['python', 'javascript', 'java', 'go'])('%s', async (language) => {
  const texts = readProject(language);
  const project = await viewOf(texts);
  const report = scanFiles(project, project.files());

  it.each(project.files().map(project.label))('reports exactly the marked lines of %s', (file) => {
    const lines = texts[file]!.split('\n');
    const show = (line: number, cwe: string) => `${line} ${cwe}: ${lines[line - 1]!.trim()}`;
    const expected = lines.flatMap(
      (text, index) =>
        /(?:#|\/\/) finds ([\d ]+)$/
          .exec(text)?.[1]!
          .split(' ')
          .map((cwe) => show(index + 1, `CWE-${cwe}`)) ?? [],
    );
    const found = new Set(
      report.vulnerabilities.filter((one) => one.file === file).map(({ line, cwe }) => show(line, cwe)),
    );
    expect({
      missed: expected.filter((one) => !found.has(one)),
      unexpected: [...found].filter((one) => !expected.includes(one)),
    }).toEqual({ missed: [], unexpected: [] });
  });

  it('reads every file to the end', () => {
    expect([...report.skipped, ...report.limits]).toEqual([]);
  });
});
