// Puts predictions to CPython and Node.
import { spawnSync } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import type { CallOutcome } from '../../../shared/protocol/behaviour.ts';
import type { Language } from './programs.ts';

export interface Claim {
  code: string;
  /** Each call comes to its outcome. */
  predictions?: { call: string; outcome: CallOutcome }[];
  /** Each call comes to the same in this code. */
  twin?: { code: string; calls: string[] };
}

const PYTHON = `
import json, sys, warnings
from types import SimpleNamespace
warnings.simplefilter("ignore")

def load(code):
    names = {"SimpleNamespace": SimpleNamespace, "__name__": "__main__"}
    exec(code, names)
    return names

def run(names, call):
    try:
        return "returns", eval(call, names)
    except Exception as error:
        return "raises", error

def spell(value, keeps_sign):
    if isinstance(value, dict):
        items = [(spell(k, keeps_sign), spell(v, keeps_sign)) for k, v in value.items()]
        return repr(items if keeps_sign else sorted(items))
    if isinstance(value, (list, tuple, set)):
        items = [spell(item, keeps_sign) for item in value]
        return type(value).__name__ + repr(sorted(items) if isinstance(value, set) else items)
    if isinstance(value, Exception):
        return type(value).__name__
    return repr(value + 0.0 if isinstance(value, float) and not keeps_sign else value)

faults = []
for at, claim in enumerate(json.load(sys.stdin)):
    names = load(claim["code"])
    for each in claim.get("predictions", []):
        outcome = each["outcome"]
        kind, real = run(names, each["call"])
        if kind != outcome["kind"]:
            holds = False
        elif kind == "returns":
            holds = spell(real, True) == spell(eval(outcome["text"], names), True)
        else:
            holds = type(real).__name__ == outcome["exception"] and outcome.get("message", str(real)) == str(real)
        if not holds:
            faults.append([at, f"{each['call']} {kind} {real!r}, not {outcome['text']}"])
    if "twin" in claim:
        others = load(claim["twin"]["code"])
        for call in claim["twin"]["calls"]:
            first, second = run(names, call)[1], run(others, call)[1]
            if spell(first, False) != spell(second, False):
                faults.append([at, f"{call} gives {first!r} and {second!r}"])
print(json.dumps(faults))
`;

function askPython(claims: Claim[]): [number, string][] {
  const { stdout, stderr, status } = spawnSync('python3', ['-c', PYTHON], {
    input: JSON.stringify(claims),
    encoding: 'utf8',
    maxBuffer: 1e9,
  });
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** The only TypeScript in the subjects is on their parameters. */
function load(code: string): (expression: string) => { value?: unknown; error?: Error } {
  const plain = code
    .replace(/^export /gm, '')
    .replace(/\b(\w+): (number\[\]|number|string|boolean)(?=[,)])/g, '$1');
  // oxlint-disable-next-line typescript/no-implied-eval -- Node is the oracle, so it has to run the subject.
  const evaluate = new Function('expression', `'use strict'; ${plain}; return eval(expression);`);
  return (expression) => {
    try {
      return { value: evaluate(`(${expression})`) };
    } catch (error) {
      return { error: error as Error };
    }
  };
}

function dropSigns(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value === 0 ? 0 : value;
  return Array.isArray(value)
    ? value.map(dropSigns)
    : Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, dropSigns(inner)]));
}

function askNode({ code, predictions = [], twin }: Claim): string[] {
  const run = load(code);
  const show = ({ value, error }: ReturnType<typeof run>) => (error ? `${error}` : JSON.stringify(value));
  const wrong = predictions.filter(({ call, outcome }) => {
    const { value, error } = run(call);
    if (outcome.kind === 'returns') return error || !isDeepStrictEqual(value, run(outcome.text).value);
    return (
      error?.constructor.name !== outcome.exception || (outcome.message ?? error?.message) !== error?.message
    );
  });
  const runTwin = load(twin?.code ?? '');
  const summarise = ({ value, error }: ReturnType<typeof run>) => [dropSigns(value), error?.name];
  const differing =
    twin?.calls.filter((call) => !isDeepStrictEqual(summarise(run(call)), summarise(runTwin(call)))) ?? [];
  return [
    ...wrong.map(({ call, outcome }) => `${call} gives ${show(run(call))}, not ${outcome.text}`),
    ...differing.map((call) => `${call} gives ${show(run(call))} and ${show(runTwin(call))}`),
  ];
}

/** The first fault in each claim that has one, with its code. */
export function findFaults(language: Language, claims: Claim[]): string[] {
  const faults =
    language === 'python'
      ? askPython(claims)
      : claims.flatMap((claim, at) => askNode(claim).map((fault): [number, string] => [at, fault]));
  return [...new Map(faults.toReversed())].map(
    ([at, fault]) => `${fault}\n${claims[at]!.code}\n${claims[at]!.twin?.code ?? ''}`,
  );
}
