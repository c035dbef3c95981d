// Usage: npm run bench -- generated-tests PYTHON C8
// Generates tests for everyday functions, runs them under coverage.py and c8, and then against mutants.
// PYTHON is an interpreter that has pytest and coverage; C8 is the c8 executable.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import assert from 'node:assert/strict';
import { tmpdir } from 'node:os';
import path from 'node:path';
import vm from 'node:vm';
import { generateTests } from '../../electron/analysis/symbolic/path-jobs.ts';
import { listTargets, requireSource } from '../../electron/analysis/symbolic/sources.ts';
import { jobContextOf } from '../support/analysis.ts';
import { measure, median } from './support/measure.ts';

const [python, c8] = process.argv.slice(2) as [string, string];
const SWAPS = new Map(
  '< <=,<= <,> >=,>= >,== !=,!= ==,=== !==,!== ===,+ -,- +,* +,/ *,// *,% *,and or,or and,&& ||,|| &&,+= -=,-= +=,True False,False True,true false,false true'
    .split(',')
    .map((pair) => pair.split(' ') as [string, string]),
);

const RUN_PYTHON_MUTANTS = `
import json, signal, sys, types
signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
def survives(code, tests):
    signal.setitimer(signal.ITIMER_REAL, 1)
    try:
        sys.modules["everyday"] = module = types.ModuleType("everyday")
        exec(code, vars(module))
        names = {}
        exec(tests, names)
        for name, test in names.items():
            if name.startswith("test_"):
                test()
        return True
    except BaseException:
        return False
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
import pytest
print(json.dumps([survives(*mutant) for mutant in json.load(sys.stdin)]))`;

function survivesInNode([code, tests]: [string, string]) {
  const plain = `${code.replace(/^export /gm, '')}\n${tests.replace(/^import .*/gm, '')}`;
  const run = (_: string, body: () => void) => body();
  Object.assign(globalThis, { harness: { assert, describe: run, test: run } });
  try {
    vm.runInThisContext(`(({ assert, describe, test }) => { ${plain} })(harness)`, { timeout: 300 });
    return true;
  } catch {
    return false;
  }
}

function measureCoverage(folder: string, isPython: boolean, testFiles: string[]) {
  const run = (command: string, ...args: string[]) =>
    execFileSync(command, args, { cwd: folder, encoding: 'utf8' });
  const read = (file: string) => JSON.parse(readFileSync(path.join(folder, file), 'utf8'));
  if (isPython) {
    run(python, '-m', 'coverage', 'run', '--branch', '--include=everyday.py', '-m', 'pytest', '-q');
    run(python, '-m', 'coverage', 'json');
    const { summary, missing_branches } = read('coverage.json').files['everyday.py'];
    return `${summary.covered_branches} of ${summary.num_branches} ${JSON.stringify(missing_branches)}`;
  }
  writeFileSync(path.join(folder, 'all.mjs'), testFiles.map((file) => `import './${file}';`).join('\n'));
  run(c8, '--include=everyday.mjs', '--reporter=json', process.execPath, 'all.mjs');
  const [{ b, branchMap }] = Object.values<{
    b: Record<string, number[]>;
    branchMap: Record<string, { line: number }>;
  }>(read('coverage/coverage-final.json'));
  const missed = Object.keys(b).filter((id) => b[id]![0] === 0);
  return `${Object.keys(b).length - missed.length} of ${Object.keys(b).length} ${JSON.stringify(missed.map((id) => branchMap[id]!.line))}`;
}

for (const name of ['everyday.py', 'everyday.mjs']) {
  const code = readFileSync(path.join('tests/analysis/symbolic/fixtures', name), 'utf8');
  const [job, file, isPython] = [
    await jobContextOf({ [name]: code }),
    `/project/${name}`,
    name.endsWith('.py'),
  ];
  const targets = listTargets(requireSource(job.project, file));
  const generate = (target: string) =>
    generateTests({ source: { path: file }, name: target, isTable: false }, job);
  await generate(targets[0]!.name);

  const folder = mkdtempSync(path.join(tmpdir(), 'lathe-bench-'));
  writeFileSync(path.join(folder, name), code);
  const [times, testFiles, mutants, places] = [[], [], [], []] as [
    number[],
    string[],
    [string, string][],
    string[],
  ];
  let cases = 0;
  for (const [at, target] of targets.entries()) {
    const { value, cpuMs } = await measure(() => generate(target.name));
    times.push(cpuMs);
    cases += value.test_count;
    testFiles.push(isPython ? `test_${at}.py` : `${at}.test.mjs`);
    writeFileSync(path.join(folder, testFiles.at(-1)!), value.test_code);
    job.project.tree(file)!.rootNode.walk((node) => {
      const swapped = /^(integer|number)$/.test(node.type)
        ? `${Number(node.text) + 1}`
        : node.children.length === 0 && !/string/.test(node.type) && SWAPS.get(node.text);
      if (
        !swapped ||
        node.startIndex < target.ir.start ||
        node.endIndex > target.ir.end ||
        node.parent?.type === 'regex'
      )
        return true;
      mutants.push([code.slice(0, node.startIndex) + swapped + code.slice(node.endIndex), value.test_code]);
      places.push(`${node.line}:${node.text}`);
      return true;
    });
  }
  // A failing test makes either runner exit with an error, which ends the benchmark.
  const branches = measureCoverage(folder, isPython, testFiles);
  const run = (all: typeof mutants): boolean[] =>
    isPython
      ? JSON.parse(
          execFileSync(python, ['-c', RUN_PYTHON_MUTANTS], { input: JSON.stringify(all), encoding: 'utf8' }),
        )
      : all.map(survivesInNode);
  assert.deepEqual(run([[code, mutants[0]![1]]]), [true]);
  const survivors = run(mutants).flatMap((survives, at) => (survives ? [places[at]] : []));
  rmSync(folder, { recursive: true });
  console.log(name, {
    functions: targets.length,
    cases,
    branches,
    killed: `${mutants.length - survivors.length} of ${mutants.length}`,
    survivors: survivors.join(' '),
    medianCpuMs: Math.round(median(times)),
    maxCpuMs: Math.round(Math.max(...times)),
    underOneSecond: times.filter((time) => time < 1000).length,
  });
}
