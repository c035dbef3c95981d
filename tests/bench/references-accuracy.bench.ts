// Asks a language server where a sample of names are defined, and compares the resolver's answers.
// For Java, give `javac` as the server.
// Usage: npm run bench -- references-accuracy CORPUS EXTENSION SERVER [ARGUMENTS]
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { resolverOf, targetKey } from '../../electron/analysis/index/resolver.ts';
import { findReferenceAt, NONE } from '../../electron/analysis/languages/facts.ts';
import { languageOf } from '../../electron/analysis/languages/index.ts';
import { viewOfFolder } from '../support/analysis.ts';
import { askJavaCompiler } from './support/java-compiler.ts';
import { startLanguageServer } from './support/language-server.ts';

const SAMPLE = Number(process.env.SAMPLE ?? 1500);
const SEED = Number(process.env.SEED ?? 1);
const SHOWN = 25;
/** The corpus is read, never built or run. */
const SERVER_OPTIONS = {
  cargo: { buildScripts: { enable: false } },
  procMacro: { enable: false },
  checkOnSave: false,
  cachePriming: { enable: false },
  disableAutomaticTypingAcquisition: true,
};

const [corpus, extension, ...command] = process.argv.slice(2) as [string, string, ...string[]];
const root = path.resolve(corpus);
const project = await viewOfFolder(root);
const resolver = resolverOf(project);

// Locals and parameters are left out: they are most names, and the easy ones.
const uses = project
  .files()
  .filter((file) => file.endsWith(extension))
  .flatMap((file) => {
    const { references = [], bindings = [] } = project.facts(file) ?? {};
    return references.flatMap(({ use, binding, shorthand, offset }, index) => {
      const isLocal =
        binding !== NONE && bindings[binding]!.kind !== 'import' && bindings[binding]!.definition === NONE;
      return use === 'declare' || isLocal || shorthand ? [] : { file, index, offset };
    });
  });
const chosen = new Set(fc.sample(fc.noBias(fc.nat(uses.length - 1)), { numRuns: SAMPLE, seed: SEED }));
const sample = uses.filter((_, index) => chosen.has(index));

/** The targets in the project that the name at a server's location stands for. */
function readLocation({ uri, range, targetUri, targetSelectionRange }): string[] {
  const file = (targetUri ?? uri).startsWith('file:') ? fileURLToPath(targetUri ?? uri) : '';
  const facts = project.facts(file);
  if (!facts) return [];
  const { line, character } = (targetSelectionRange ?? range).start;
  const offset = project.source(file)!.offsetAt(line + 1, character + 1);
  // For the name of a Go package, the answer is the import that brings it in.
  const imported = facts.imports.find(({ moduleStart }) => moduleStart === offset + 1);
  if (imported) return resolver.locate(file, imported.module);
  const first = findReferenceAt(facts, offset);
  const here = [first, first + 1].filter(
    (index) => first !== NONE && facts.references[index]?.offset === facts.references[first]!.offset,
  );
  const targets = here.flatMap((index) => resolver.resolve(file, index).targets);
  if (targets.length > 0 && targets.every(({ kind }) => kind === 'external')) return [];
  const around = facts.definitions.filter(
    ({ start, end, parameters }) => start <= offset && offset < end && !parameters,
  );
  const isConstructor = facts.definitions.some(
    (each) => each.line === line + 1 && /^(constructor|__init__)$/.test(each.name),
  );
  const owners = isConstructor
    ? around.map(({ binding }) => targetKey({ kind: 'binding', file, binding }))
    : [];
  return [...targets.map(targetKey), ...owners, file, path.dirname(file)];
}

const server =
  command[0] === 'javac'
    ? askJavaCompiler(project)
    : await startLanguageServer(command, root, SERVER_OPTIONS);
const outcomes = {
  right: [],
  wrong: [],
  unresolved: [],
  'called external': [],
  'rightly not ours': [],
  'no answer': [],
} as Record<string, string[]>;
let opened = '';
for (const { file, index, offset } of sample) {
  const source = project.source(file)!;
  const uri = pathToFileURL(file).href;
  if (file !== opened) {
    if (opened) server.notify('textDocument/didClose', { textDocument: { uri: pathToFileURL(opened).href } });
    server.notify('textDocument/didOpen', {
      textDocument: { uri, languageId: languageOf(file)!.name, version: 1, text: source.text },
    });
    opened = file;
  }
  const position = { line: source.lineAt(offset) - 1, character: source.columnAt(offset) - 1 };
  const answer = [
    (await server.request('textDocument/definition', { textDocument: { uri }, position })) ?? [],
  ].flat() as never[];
  const expected = answer.flatMap(readLocation);
  const { targets } = resolver.resolve(file, index);
  const claimed = targets.filter(({ kind }) => kind !== 'external').map(targetKey);
  let outcome = targets.length > 0 ? 'called external' : 'unresolved';
  if (answer.length === 0) outcome = 'no answer';
  else if (claimed.length > 0) outcome = claimed.some((key) => expected.includes(key)) ? 'right' : 'wrong';
  else if (expected.length === 0) outcome = 'rightly not ours';
  const { name } = project.facts(file)!.references[index]!;
  outcomes[outcome]!.push(
    `${project.label(file)}:${position.line + 1} ${name}: ${source
      .lines(position.line + 1)
      .trim()
      .slice(0, 90)}`,
  );
}
server.stop();

for (const name of ['wrong', 'called external', 'unresolved']) {
  const step = Math.ceil(outcomes[name]!.length / SHOWN);
  console.log([`${name}:`, ...outcomes[name]!.filter((_, index) => index % step === 0)].join('\n  '));
}
const count = (...names: string[]) => names.reduce((sum, name) => sum + outcomes[name]!.length, 0);
const share = (...names: string[]) => `${((100 * count('right')) / count('right', ...names)).toFixed(1)}%`;
console.log(
  Object.keys(outcomes)
    .map((name) => `${name} ${count(name)}`)
    .join(', '),
);
console.log(`precision ${share('wrong')}, recall ${share('wrong', 'unresolved', 'called external')}`);
