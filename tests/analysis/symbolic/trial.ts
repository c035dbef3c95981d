// Analyses code in this process, and collects what it claims for the oracle.
import { compareTargets } from '../../../electron/analysis/symbolic/compare.ts';
import { DEFAULT_BUDGET, type Budget } from '../../../electron/analysis/symbolic/explore.ts';
import { analysePaths, type PathAnalysis } from '../../../electron/analysis/symbolic/paths.ts';
import { createRandom } from '../../../electron/analysis/symbolic/solve/search.ts';
import { loadZ3 } from '../../../electron/analysis/symbolic/solve/z3.ts';
import { findTarget, requireSource } from '../../../electron/analysis/symbolic/sources.ts';
import { writeCall } from '../../../electron/analysis/symbolic/subject.ts';
import { toCallOutcome } from '../../../electron/analysis/symbolic/wording.ts';
import { viewOf } from '../../support/analysis.ts';
import type { Claim } from './oracle.ts';
import { generateProgram, type Kind, type Language } from './programs.ts';

const RANDOM_INPUTS = 200;

/** Time is no limit here, so that a busy machine gives the same answers. */
export async function settingOf(budget: Partial<Budget> = {}) {
  return { z3: await loadZ3(), budget: { ...DEFAULT_BUDGET, seconds: 600, ...budget }, checkCancelled() {} };
}

export async function targetOf(
  language: Language,
  code: string,
  name = 'f',
  others: Record<string, string> = {},
) {
  const file = language === 'python' ? 'subject.py' : 'subject.ts';
  return findTarget(requireSource(await viewOf({ [file]: code, ...others }), `/project/${file}`), name);
}

export function listPredictions({ tried, subject }: PathAnalysis) {
  const known = tried.filter(({ outcome }) => outcome.kind !== 'unknown');
  return known.map((path) => ({
    call: writeCall(subject, path.given),
    outcome: toCallOutcome(path, subject),
  }));
}

function listRandomCalls(language: Language, parameters: Kind[], bounds: string[], seed: number) {
  const random = createRandom(seed);
  const size = Math.min(6, Number(/up to (\d+) items/.exec(bounds.join())?.[1] ?? 6));
  const isWhole = bounds.some((bound) => bound.startsWith('whole values'));
  const integer = () =>
    random([0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 33, 1000, 123_456]) * random([1, 1, -1]) + 0;
  const float = () => (isWhole ? integer() : integer() + random([0, 0.5, 0.1, -0.25, 0.003]));
  const number = language === 'python' ? integer : float;
  const some = <Item>(make: () => Item) => Array.from({ length: random([...Array(size + 1).keys()]) }, make);
  const write = (kind: Kind) => {
    if (kind === 'B') return random(language === 'python' ? ['True', 'False'] : ['true', 'false']);
    if (kind === 'F') return language === 'python' ? `float(${float()})` : float();
    return JSON.stringify(
      kind === 'I'
        ? number()
        : kind === 'L'
          ? some(number)
          : some(() => random('aAb1 ,-2z.'.split(''))).join(''),
    );
  };
  return Array.from({ length: RANDOM_INPUTS }, () => `f(${parameters.map(write).join(', ')})`);
}

/** Explores a generated program, and compares it with a rewritten copy. */
export async function tryProgram(language: Language, seed: number, budget: Partial<Budget>) {
  const { code, rewritten, parameters } = generateProgram(language, seed);
  const setting = await settingOf(budget);
  const [before, after] = [await targetOf(language, code), await targetOf(language, rewritten)];
  const analysis = analysePaths(before, setting);
  const { verdict, differences, bounds, unknown } = compareTargets(before, after, setting).behaviour;
  const claims: Claim[] = [
    {
      code,
      predictions: [
        ...listPredictions(analysis),
        ...differences.map(({ call, before: outcome }) => ({ call, outcome })),
      ],
      twin:
        verdict === 'equivalent'
          ? { code: rewritten, calls: listRandomCalls(language, parameters, bounds, seed) }
          : undefined,
    },
    { code: rewritten, predictions: differences.map(({ call, after: outcome }) => ({ call, outcome })) },
  ];
  return { claims, verdict, differences, unknown };
}
