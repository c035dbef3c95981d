// Vitest and node:test code.
import path from 'node:path';
import { writeDatum, writePlain, type Datum } from '../data.ts';
import { findExport, isCommonJs } from '../exports.ts';
import type { Source } from '../run/machine.ts';
import { writeCall, type Subject } from '../subject.ts';
import { describeCase, fitsTable, listData, planSteps, type Suite, type TestCase } from './cases.ts';

export interface JavaScriptOptions {
  framework: 'vitest' | 'node:test';
  isTable: boolean;
  /** Relative to the project. */
  testFile: string;
}

const write = (datum: Datum): string => writeDatum(datum, 'javascript');
const quote = (text: string): string => writePlain(text, 'javascript');
const indent = (lines: string[]): string[] => lines.map((line) => line && `  ${line}`);

const rootOf = (subject: Subject): string => subject.name.split('.')[0] ?? '';

/** Only what the function's own file exports can be named in a test. */
export function canName(test: TestCase, subject: Subject): boolean {
  return listData(test).every(
    (datum) =>
      !('class' in datum) ||
      (datum.class.file === subject.source.file && findExport(subject.source, datum.class.name)),
  );
}

function writeCheck([expression, expected]: [string, Datum | string], isVitest: boolean): string {
  const written = typeof expected === 'string' ? expected : write(expected);
  const isPlain = typeof expected !== 'string' && expected.type === 'plain';
  if (isVitest) return `expect(${expression}).${isPlain ? 'toBe' : 'toStrictEqual'}(${written});`;
  return `assert.${isPlain ? 'equal' : 'deepEqual'}(${expression}, ${written});`;
}

function findErrorClass({ outcome }: TestCase, { source }: Subject): string | undefined {
  const type = outcome.kind === 'throws' ? outcome.class : undefined;
  return (
    type && (!type.file || (type.file === source.file && findExport(source, type.name)) ? type.name : 'Error')
  );
}

function writeThrows(test: TestCase, subject: Subject, call: string, isVitest: boolean): string[] {
  if (test.outcome.kind !== 'throws') return [];
  const { message, value } = test.outcome;
  const type = findErrorClass(test, subject);
  const caught = ['let thrown;', 'try {', `  ${call};`, '} catch (error) {', '  thrown = error;', '}'];
  if (value) return [...caught, writeCheck(['thrown', value], isVitest)];
  const expectThrow = (wanted: string): string =>
    isVitest ? `expect(() => ${call}).toThrow(${wanted});` : `assert.throws(() => ${call}, ${wanted});`;
  if (!message) return [expectThrow(type ?? 'Error')];
  const isOfType = isVitest
    ? `expect(thrown).toBeInstanceOf(${type});`
    : `assert.ok(thrown instanceof ${type});`;
  if (!test.outcome.class?.file) return [expectThrow(`new ${type}(${quote(message)})`)];
  return [
    ...caught,
    isOfType,
    isVitest
      ? `expect(thrown).toHaveProperty('message', ${quote(message)});`
      : `assert.equal(thrown.message, ${quote(message)});`,
  ];
}

function writeBody(test: TestCase, subject: Subject, isVitest: boolean): string[] {
  const { variables, call, listChecks } = planSteps(test, subject, (at) =>
    test.given
      .slice(at, at + 1)
      .map(({ value }) => write(value))
      .join(),
  );
  const setUp = variables.map(([name, value]) => `const ${name} = ${write(value)};`);
  const check = (each: [string, Datum]): string => writeCheck(each, isVitest);
  if (test.outcome.kind === 'throws')
    return [...setUp, ...writeThrows(test, subject, call, isVitest), ...listChecks().map(check)];
  return listChecks().length === 1 && variables.length === 0
    ? listChecks(call).map(check)
    : [...setUp, `const result = ${call};`, ...listChecks().map(check)];
}

function writeTable(rows: TestCase[], subject: Subject, isVitest: boolean): string[] {
  const lines = rows.map(
    ({ given, outcome }) =>
      `{ input: [${given.map(({ value }) => write(value)).join(', ')}], expected: ${outcome.kind === 'returns' ? write(outcome.value) : ''} },`,
  );
  const check = indent([writeCheck([writeCall(subject, [], ['...input']), 'expected'], isVitest)]);
  if (isVitest)
    return [
      'test.each([',
      ...indent(lines),
      "])('$input gives $expected', ({ input, expected }) => {",
      ...check,
      '});',
    ];
  const each = indent(['test(JSON.stringify(input), () => {', ...check, '});']);
  return ['for (const { input, expected } of [', ...indent(lines), ']) {', ...each, '}'];
}

function writeSuite({ subject, cases }: Suite, { framework, isTable }: JavaScriptOptions): string {
  const isVitest = framework === 'vitest';
  const rows = isTable ? cases.filter((test) => fitsTable(test, subject)) : [];
  const single = cases
    .filter((test) => !rows.includes(test))
    .map((test) => [
      `test(${quote(Array.from(describeCase(test, subject)).slice(0, 100).join(''))}, () => {`,
      ...indent(writeBody(test, subject, isVitest)),
      '});',
    ]);
  const blocks = rows.length > 0 ? [writeTable(rows, subject, isVitest), ...single] : single;
  return `describe(${quote(subject.name)}, () => {\n${blocks.map((lines) => indent(lines).join('\n')).join('\n\n')}\n});`;
}

function writeImports(
  suites: readonly Suite[],
  source: Source,
  { framework, testFile }: JavaScriptOptions,
): string[] {
  const names = suites.flatMap(({ subject, cases }) => [
    rootOf(subject),
    ...cases.flatMap((test) =>
      test.outcome.kind === 'throws' && test.outcome.class?.file ? (findErrorClass(test, subject) ?? []) : [],
    ),
    ...cases
      .flatMap((test) => listData(test))
      .flatMap((datum) => ('class' in datum ? [datum.class.name] : [])),
  ]);
  const exported = [...new Set(names)]
    .sort()
    .flatMap((name) => (findExport(source, name) ? [{ name, as: findExport(source, name) }] : []));
  const relative = path.posix.relative(path.posix.dirname(testFile), source.file);
  const isRequired = framework === 'node:test' && isCommonJs(source) && !testFile.endsWith('.mjs');
  const load = (what: string, from: string): string =>
    isRequired ? `const ${what} = require(${quote(from)});` : `import ${what} from ${quote(from)};`;
  const module = relative.startsWith('../') ? relative : `./${relative}`;
  const isWhole = ({ as }: { as?: string }): boolean => as === '=' || (as === 'default' && !isRequired);
  const named = exported
    .filter((each) => !isWhole(each))
    .map(({ name, as }) => (as === name ? name : `${as}${isRequired ? ':' : ' as'} ${name}`));
  return [
    ...(framework === 'vitest'
      ? [load('{ describe, expect, test }', 'vitest')]
      : [load('assert', 'node:assert/strict'), load('{ describe, test }', 'node:test')]),
    ...exported.filter(isWhole).map(({ name }) => load(name, module)),
    ...(named.length > 0 ? [load(`{ ${named.join(', ')} }`, module)] : []),
  ];
}

export function writeJavaScriptTests(
  suites: readonly Suite[],
  source: Source,
  options: JavaScriptOptions,
): string {
  return `${[writeImports(suites, source, options).join('\n'), ...suites.map((suite) => writeSuite(suite, options))].join('\n\n')}\n`;
}
