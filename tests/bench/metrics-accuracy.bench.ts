// Compares each function's cyclomatic complexity with what lizard or radon finds.
// Usage: npm run bench -- metrics-accuracy CORPUS EXTENSION LIZARD_OR_RADON
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { viewOfFolder } from '../support/analysis.ts';

const SHOWN = 12;

const [corpus, extension, program] = process.argv.slice(2) as [string, string, string];
const project = await viewOfFolder(path.resolve(corpus));
const files = project.files().filter((file) => file.endsWith(extension) && project.get('metrics', file));
const run = (...args: string[]) =>
  execFileSync(program, [...args, ...files], { encoding: 'utf8', maxBuffer: 2 ** 30 });

interface Found {
  file: string;
  line: number;
  complexity: number;
}

function askLizard(): Found[] {
  const rows = run('--csv').matchAll(/^\d+,(\d+),\d+,\d+,\d+,"[^\n]*?@(\d+)-\d+@([^"]+)"/gm);
  return [...rows].map(([, complexity, line, file]) => ({
    file: file!,
    line: Number(line),
    complexity: Number(complexity),
  }));
}

function askRadon(): Found[] {
  const flatten = (block): { lineno: number; complexity: number }[] =>
    block.type === 'class' ? [] : [block, ...block.closures.flatMap(flatten)];
  return Object.entries<unknown[]>(JSON.parse(run('cc', '--json', '--no-assert'))).flatMap(([file, blocks]) =>
    blocks.flatMap(flatten).map(({ lineno, complexity }) => ({ file, line: lineno, complexity })),
  );
}

const theirs = path.basename(program).startsWith('radon') ? askRadon() : askLizard();
const ours = files.flatMap((file) =>
  project.get('metrics', file)!.functions.map((each) => ({ file, ...each })),
);
const waiting = new Map<string, Found[]>();
for (const found of theirs)
  waiting.set(`${found.file}:${found.line}`, [...(waiting.get(`${found.file}:${found.line}`) ?? []), found]);
const pairs = ours.map((own) => ({ own, other: waiting.get(`${own.file}:${own.line}`)?.pop() }));
const paired = pairs.filter(({ other }) => other);
const different = paired.filter(({ own, other }) => own.complexity !== other!.complexity);

function show(heading: string, rows: [Found, string][]) {
  console.log(`${heading}: ${rows.length}`);
  const step = Math.ceil(rows.length / SHOWN);
  for (const [{ file, line }, note] of rows.filter((_, index) => index % step === 0)) {
    console.log(
      `  ${project.label(file)}:${line} ${note} ${project.source(file)!.lines(line).trim().slice(0, 70)}`,
    );
  }
}

show(
  'Only in Lathe',
  pairs.filter(({ other }) => !other).map(({ own }) => [own, '']),
);
show(
  'Only in the other',
  [...waiting.values()].flat().map((found) => [found, '']),
);
show(
  'Different complexity',
  different.map(({ own, other }) => [own, `${own.complexity} against ${other!.complexity}`]),
);
const share = (100 * (1 - different.length / paired.length)).toFixed(1);
const broken = files.filter((file) => project.get('metrics', file)!.errorLine).length;
console.log(
  `${files.length} files (${broken} with a syntax error); functions ${ours.length} against ${theirs.length}; ${paired.length} paired, ${share}% of equal complexity`,
);
