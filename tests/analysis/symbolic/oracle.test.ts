import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { analysePaths } from '../../../electron/analysis/symbolic/paths.ts';
import { createRandom } from '../../../electron/analysis/symbolic/solve/search.ts';
import { listTargets } from '../../../electron/analysis/symbolic/sources.ts';
import { findFaults } from './oracle.ts';
import type { Language } from './programs.ts';
import { listPredictions, settingOf, targetOf, tryProgram } from './trial.ts';

const QUICK = { usualEffort: 15, maxEffort: 60 };
const OPERATORS = {
  python: [
    '+',
    '-',
    '*',
    '//',
    '%',
    '&',
    '|',
    '^',
    '<',
    '==',
    'and',
    'or',
    'if 0 else',
    'if 2 else',
    '- -',
    '+ ~',
    'and not',
  ],
  javascript: [
    '+',
    '-',
    '*',
    '%',
    '&',
    '|',
    '^',
    '>>',
    '>=',
    '==',
    '&&',
    '||',
    '? 4 :',
    '- -',
    '+ ~',
    '+ !',
    '* typeof',
    '! *',
    '! +',
    '! ==',
    '! &&',
    '! ? 4 :',
    'as any ==',
    'as any &&',
    'as any >=',
  ],
};

async function predictAll(language: Language, code: string) {
  const { source } = await targetOf(
    language,
    `${code}\n${language === 'python' ? 'def f(): pass' : 'function f() {}'}\n`,
  );
  const setting = await settingOf(QUICK);
  return listTargets(source).map((target) => analysePaths(target, setting));
}

describe.each<Language>(['python', 'javascript'])('predictions about %s', (language) => {
  test('hold for generated programs and their rewritten copies', async () => {
    const trials = [];
    for (let seed = 5001; seed <= 5025; seed++) trials.push(await tryProgram(language, seed, QUICK));
    const claims = trials.flatMap((trial) => trial.claims);
    expect(findFaults(language, claims)).toEqual([]);
    expect(claims.flatMap(({ predictions = [] }) => predictions).length).toBeGreaterThan(400);
    expect(trials.map(({ verdict }) => verdict)).toEqual(expect.arrayContaining(['equivalent', 'differs']));
  }, 120_000);

  test('hold for operators without parentheses', async () => {
    const random = createRandom(7);
    const operand = () => random(['1', '2', '3', '5', '6', '12']);
    const expressions = Array.from({ length: 600 }, () =>
      [operand(), ...[1, 2, 3].flatMap(() => [random(OPERATORS[language]), operand()])].join(' '),
    );
    const code = expressions
      .map((each, at) =>
        language === 'python'
          ? `def g${at}(): return ${each}`
          : `const g${at} = () => ${each.replace(/(?<=\d) ! /g, '! ')};`,
      )
      .join('\n');
    const predictions = (await predictAll(language, code))
      .flatMap(listPredictions)
      .filter(({ call }) => call !== 'f()');
    const faults = findFaults(
      language,
      predictions.map((prediction) => ({
        code: code.split('\n')[Number(/\d+/.exec(prediction.call))]!.replace(/(?<=\d)!| as any/g, ''),
        predictions: [prediction],
      })),
    );
    expect(faults).toEqual([]);
    expect(predictions.length).toBeGreaterThan(550);
  }, 60_000);

  test('hold for the corners of the language, each of which is modelled', async () => {
    const code = readFileSync(
      new URL(`fixtures/corners.${language === 'python' ? 'py' : 'mjs'}`, import.meta.url),
      'utf8',
    );
    const analyses = (await predictAll(language, code)).filter(({ subject }) =>
      subject.name.startsWith('check'),
    );
    const unmodelled = analyses.filter((analysis) => listPredictions(analysis).length === 0);
    expect(unmodelled.map(({ subject, unknown }) => `${subject.name}: ${unknown[0]?.reason}`)).toEqual([]);
    const claims = analyses.map((analysis) => ({ code, predictions: listPredictions(analysis) }));
    expect(findFaults(language, claims).map((fault) => fault.split('\n')[0])).toEqual([]);
  }, 60_000);
});
