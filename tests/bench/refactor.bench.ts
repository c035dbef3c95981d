// Makes seeded renames and moves in a copy of a project, one on top of another, and counts how many are verified.
// Then it runs the project's own build and tests on the result. KEEP=all also keeps those that are not verified.
// Misses are counted by cause: the verifier's reason, without its names and places.
// Usage: npm run bench -- refactor CORPUS FOLDER [COMMAND]
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { isTestFile } from '../../electron/analysis/index/spelling.ts';
import { NONE } from '../../electron/analysis/languages/facts.ts';
import { moveSymbol } from '../../electron/analysis/refactor/move-job.ts';
import type { Refactoring } from '../../electron/analysis/refactor/outcome.ts';
import { planRefactoring } from '../../electron/analysis/refactor/plan.ts';
import { renameSymbol } from '../../electron/analysis/refactor/rename.ts';
import { LatheError } from '../../shared/errors.ts';
import { viewOfFolder } from '../support/analysis.ts';

const EACH = Number(process.env.EACH ?? 10);
const SEED = Number(process.env.SEED ?? 1);
const KINDS = (process.env.KINDS ?? 'local parameter function class method move').split(' ');
const KEEPS_ALL = process.env.KEEP === 'all';

const [corpus, folder, command] = process.argv.slice(2) as [string, string, string?];
const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'lathe-refactor-')));
cpSync(corpus, root, {
  recursive: true,
  filter: (file) => !/^(\.git|node_modules|target)$/.test(path.basename(file)),
});
const original = await viewOfFolder(root);
const modules = path.resolve(corpus, 'node_modules');
if (existsSync(modules)) symlinkSync(modules, path.join(root, 'node_modules'));

const random = fc.sample(fc.noBias(fc.nat()), { numRuns: 100_000, seed: SEED });
const texts = new Map<string, string | null>();
const steps: Pick<Refactoring, 'summary' | 'files'>[] = [];
let project = original;
const context = () => ({ project, progress() {}, checkCancelled() {}, isOutOfTime: () => false });

/** A `move` is to a new file, and a `merge` into one that exists. */
const isMove = (kind: string) => kind === 'move' || kind === 'merge';

function listCandidates(kind: string) {
  const files = project
    .filesUnder(path.join(root, folder))
    .filter((file) => !isTestFile(project.label(file)));
  return files.flatMap((file) => {
    const { bindings = [], scopes = [] } = project.facts(file) ?? {};
    return bindings.flatMap((binding) => {
      const isType = /^(class|interface|enum|type)$/.test(binding.kind) && binding.definition !== NONE;
      const isLocal =
        binding.kind === 'variable' &&
        binding.definition === NONE &&
        /function|block/.test(scopes[binding.scope]!.kind);
      const own = isType ? 'class' : isLocal ? 'local' : binding.kind;
      const fits = isMove(kind) ? binding.scope === 0 && /class|function/.test(own) : own === kind;
      const isFixed = /^(_|self|cls|this|default|constructor|main|init|__\w+__)$|[rR]enamed$/.test(
        binding.name,
      );
      return fits && !isFixed ? { file, binding } : [];
    });
  });
}

/** Another file of the same folder, or for Java another package. */
function chooseExisting(file: string) {
  const { dir, ext } = path.parse(file);
  const others = project
    .filesUnder(path.join(root, folder))
    .filter((other) => other !== file && other.endsWith(ext) && !isTestFile(project.label(other)));
  const places =
    ext === '.java'
      ? others
          .filter((other) => project.facts(other)?.package)
          .map(path.dirname)
          .filter((other) => other !== dir)
      : others.filter((other) => path.dirname(other) === dir);
  return places[random.pop()! % places.length];
}

function refactor(kind: string, { file, binding }: ReturnType<typeof listCandidates>[number]) {
  const source = project.source(file)!;
  const target = { path: file, name: binding.name, line: source.lineAt(binding.offset) };
  const { dir, ext } = path.parse(file);
  if (!isMove(kind)) {
    const suffix = /\.(py|rs)$/.test(ext) && kind !== 'class' ? '_renamed' : 'Renamed';
    return renameSymbol(
      { ...target, column: source.columnAt(binding.offset), newName: binding.name + suffix },
      context(),
    );
  }
  // A Java class goes to a new package, and anything else to a new file beside its own.
  const fresh = path.join(dir, `moved${steps.length}${ext === '.java' ? '' : ext}`);
  const destination = kind === 'merge' ? (chooseExisting(file) ?? fresh) : fresh;
  return moveSymbol({ ...target, destination, alongWith: [], keepsUsers: false }, context());
}

function keep(step: (typeof steps)[number]) {
  steps.push(step);
  for (const { path: file, after } of step.files) texts.set(file, after);
  project = original.withFiles(new Map(texts));
}

const causes = new Map<string, number>();

function countCause(reason = '') {
  const cause = reason
    .replace(/^\S+ → \S+:? /, '')
    .replace(/\S+:\d+\)?/g, 'PLACE')
    .replace(
      /(?<=\b(base,?|decorator|attribute|macro|receiver of|from|has|calls|may name) )(?!it\b|a\b|or\b)\S+|^\S+(?= was renamed)/g,
      'NAME',
    );
  causes.set(cause, (causes.get(cause) ?? 0) + 1);
}

async function measureKind(kind: string) {
  const counts = { refused: 0, offered: 0, verified: 0 };
  for (let round = 0; round < EACH; round++) {
    const candidates = listCandidates(kind);
    if (candidates.length === 0) break;
    const candidate = candidates[random.pop()! % candidates.length]!;
    try {
      const result = await refactor(kind, candidate);
      counts.offered++;
      if (result.verdict === 'mechanical') counts.verified++;
      else {
        const reasons = result.uncertain
          .map(({ reason }) => reason)
          .filter((reason) => !reason.includes('follows a move'))
          .slice(-3);
        console.log(`  not verified: ${result.summary}: ${reasons.join('; ')}`);
        countCause(reasons.at(-1));
      }
      if (result.verdict === 'mechanical' || KEEPS_ALL) keep(result);
    } catch (error) {
      if (!(error instanceof LatheError)) throw error;
      counts.refused++;
      console.log(`  refused: ${kind} ${candidate.binding.name}: ${error.message}`);
    }
  }
  console.log(`${kind}: ${counts.verified} of ${counts.offered} verified, ${counts.refused} refused`);
}

async function measurePlan() {
  const plan = await planRefactoring(
    { folder: path.join(root, folder), maxFunctionLines: 30, maxFileLines: 400 },
    context(),
  );
  const functions = plan.skipped.filter((each) => each.function).length;
  console.log(
    `auto: ${plan.moves.length} moves, ${plan.extractions.length} extractions; still too long: ${plan.skipped.length - functions} files, ${functions} functions`,
  );
  keep({ summary: 'the moves of auto_refactor', files: plan.moved });
  keep({ summary: 'the extractions of auto_refactor', files: plan.files });
}

function passes() {
  for (const [file, text] of texts) {
    mkdirSync(path.dirname(file), { recursive: true });
    if (text === null) rmSync(file, { force: true });
    else writeFileSync(file, text);
  }
  const { status, stdout, stderr } = spawnSync(command!, {
    cwd: root,
    shell: true,
    encoding: 'utf8',
    maxBuffer: 1e8,
  });
  console.log(
    `After ${steps.length} steps the command ${status === 0 ? 'passes' : 'FAILS'}:\n${(stdout + stderr).trim().slice(status === 0 ? -200 : -2500)}`,
  );
  return status === 0;
}

for (const kind of KINDS) await (kind === 'auto' ? measurePlan() : measureKind(kind));
for (const [cause, count] of [...causes].sort((a, b) => b[1] - a[1]))
  console.log(`${count} missed: ${cause}`);
if (command && !passes()) {
  console.log(`The result is in ${root}`);
  process.exitCode = 1;
} else rmSync(root, { recursive: true });
