// pytest and unittest code.
import { writeArguments, writeDatum, writePlain, type ClassName, type Datum } from '../data.ts';
import { writeCall, type Subject } from '../subject.ts';
import { fitsTable, listData, planSteps, type Suite, type TestCase } from './cases.ts';

export interface PythonOptions {
  framework: 'pytest' | 'unittest';
  isTable: boolean;
  /** The dotted name by which a file is imported. */
  nameModule(this: void, file: string): string;
}

const write = (datum: Datum): string => writeDatum(datum, 'python');
const indent = (lines: string[]): string[] => lines.map((line) => line && `    ${line}`);

function writeCheck([expression, expected]: [string, Datum], isPytest: boolean): string {
  if (expected.type === 'plain' && Number.isNaN(expected.value)) {
    return isPytest ? `assert math.isnan(${expression})` : `self.assertTrue(math.isnan(${expression}))`;
  }
  const isSingleton =
    expected.type === 'plain' && (expected.value === null || typeof expected.value === 'boolean');
  if (isPytest) return `assert ${expression} ${isSingleton ? 'is' : '=='} ${write(expected)}`;
  return `self.${isSingleton ? 'assertIs' : 'assertEqual'}(${expression}, ${write(expected)})`;
}

function writeBody(test: TestCase, subject: Subject, isPytest: boolean): string[] {
  const { outcome, given } = test;
  const { variables, call, listChecks } = planSteps(test, subject, (at) =>
    writeArguments(given.slice(at, at + 1), 'python'),
  );
  const setUp = variables.map(([name, value]) => `${name} = ${write(value)}`);
  const check = (each: [string, Datum]): string => writeCheck(each, isPytest);
  if (outcome.kind !== 'throws') {
    return listChecks().length === 1 && variables.length === 0
      ? listChecks(call).map(check)
      : [...setUp, `result = ${call}`, ...listChecks().map(check)];
  }
  const raises = `with ${isPytest ? 'pytest.raises' : 'self.assertRaises'}(${outcome.class?.name})${outcome.message ? ' as raised' : ''}:`;
  const message: [string, Datum][] = outcome.message
    ? [[`str(raised.${isPytest ? 'value' : 'exception'})`, { type: 'plain', value: outcome.message }]]
    : [];
  return [...setUp, raises, ...indent([call]), ...[...message, ...listChecks()].map(check)];
}

function toIdentifier(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '');
}

function nameTest({ outcome, kind }: TestCase, subject: Subject, number: number): string {
  const what = outcome.kind === 'throws' ? `raises_${toIdentifier(outcome.class?.name ?? '')}` : kind;
  return `test_${toIdentifier(subject.name)}_${what}_${number}`;
}

function writeTable(rows: TestCase[], subject: Subject, isPytest: boolean): string[] {
  const name = `test_${toIdentifier(subject.name)}`;
  const lines = rows.map(({ given, outcome }) => {
    const values = write({ type: 'list', form: 'tuple', items: given.map(({ value }) => value) });
    return `(${values}, ${outcome.kind === 'returns' ? write(outcome.value) : ''}),`;
  });
  const call = writeCall(subject, [], ['*arguments']);
  if (isPytest) {
    const table = indent([`${writePlain('arguments, expected', 'python')},`, '[', ...indent(lines), '],']);
    return [
      '@pytest.mark.parametrize(',
      ...table,
      ')',
      `def ${name}(arguments, expected):`,
      ...indent([`assert ${call} == expected`]),
    ];
  }
  const loop = [
    'for arguments, expected in cases:',
    ...indent([
      'with self.subTest(arguments=arguments):',
      ...indent([`self.assertEqual(${call}, expected)`]),
    ]),
  ];
  return [`def ${name}(self):`, ...indent(['cases = [', ...indent(lines), ']', ...loop])];
}

function writeFunctions({ subject, cases }: Suite, { framework, isTable }: PythonOptions): string[][] {
  const isPytest = framework === 'pytest';
  const rows = isTable ? cases.filter((test) => fitsTable(test, subject)) : [];
  const single = cases
    .filter((test) => !rows.includes(test))
    .map((test, at) => {
      const comment =
        test.conditions.length > 0
          ? [`# ${test.conditions.join('; ').replace(/\s/g, ' ').slice(0, 100)}`]
          : [];
      return [
        `def ${nameTest(test, subject, at + 1)}(${isPytest ? '' : 'self'}):`,
        ...indent([...comment, ...writeBody(test, subject, isPytest)]),
      ];
    });
  return rows.length > 0 ? [writeTable(rows, subject, isPytest), ...single] : single;
}

function writeImports(
  suites: readonly Suite[],
  body: string,
  { framework, nameModule }: PythonOptions,
): string[] {
  const named: ClassName[] = suites.flatMap(({ subject, cases }) => [
    { name: subject.name.split('.')[0] ?? '', file: subject.source.file },
    ...cases.flatMap((test) =>
      test.outcome.kind === 'throws' && test.outcome.class ? [test.outcome.class] : [],
    ),
    ...cases.flatMap((test) => listData(test)).flatMap((datum) => ('class' in datum ? [datum.class] : [])),
  ]);
  const files = [...new Set(named.flatMap(({ file }) => file ?? []))];
  const namesIn = (file: string): string[] =>
    [...new Set(named.filter((each) => each.file === file).map(({ name }) => name))].sort();
  const standard = [
    ...(body.includes('math.isnan(') ? ['import math'] : []),
    ...(framework === 'unittest' ? ['import unittest'] : []),
    ...(body.includes('SimpleNamespace(') ? ['from types import SimpleNamespace'] : []),
  ];
  const own = files.map((file) => `from ${nameModule(file)} import ${namesIn(file).join(', ')}`);
  return [standard, body.includes('pytest.') ? ['import pytest'] : [], own]
    .filter((group) => group.length > 0)
    .map((group) => group.join('\n'));
}

export function writePythonTests(suites: readonly Suite[], options: PythonOptions): string {
  const blocks = suites.flatMap((suite) => {
    const functions = writeFunctions(suite, options);
    if (options.framework === 'pytest') return functions.map((lines) => lines.join('\n'));
    const name = toIdentifier(suite.subject.name).replace(/(?:^|_)(.)/g, (_, letter: string) =>
      letter.toUpperCase(),
    );
    return [
      `class Test${name}(unittest.TestCase):\n${functions.map((lines) => indent(lines).join('\n')).join('\n\n')}`,
    ];
  });
  if (options.framework === 'unittest') blocks.push('if __name__ == "__main__":\n    unittest.main()');
  const body = blocks.join('\n\n\n');
  return `${writeImports(suites, body, options).join('\n\n')}\n\n\n${body}\n`;
}
