// The result of `symbolic_execute`. Its field names are public.
import type { CallOutcome, UnknownPlace } from '../../../shared/protocol/behaviour.ts';
import { describeShape } from './inputs/shapes.ts';
import { keepDistinct, keyOfPath, type Path, type PathAnalysis } from './paths.ts';
import type { Branch } from './run/machine.ts';
import { writeCall } from './subject.ts';
import { quoteSource, toCallOutcome, toInputJson } from './wording.ts';

const MAX_CONDITIONS = 16;

export interface PathReport {
  path_id: number;
  function: string;
  conditions: string[];
  reproduction_input: Record<string, unknown>;
  /** The input as source code, which JSON cannot always match. */
  call: string;
  outcome: CallOutcome;
  final_state: Record<string, unknown>;
  is_reachable: true;
}

export interface BranchReport {
  line: number;
  condition: string;
  /** The side that is not taken. */
  never: boolean;
}

export interface FunctionReport {
  function: string;
  line: number;
  paths_explored: number;
  paths: PathReport[];
  symbolic_variables: Record<string, string>;
  constraints: string[];
  dead_branches: BranchReport[];
  /** Not taken within the bounds, but not shown to be dead. */
  unreached_branches: BranchReport[];
  crashes: { exception: string; line: number; file: string; call: string; input: Record<string, unknown> }[];
  unknown: UnknownPlace[];
  bounds: string[];
  /** Every input within the bounds takes one of the paths, and its outcome is known. */
  complete: boolean;
}

function describeBranch(branch: Branch): string {
  const quoted = quoteSource(branch);
  if (branch.kind === 'each') return `${quoted} is ${branch.taken ? 'not ' : ''}empty`;
  if (branch.kind === 'handler') return `an exception is caught on line ${branch.test.line}`;
  if (branch.kind === 'case') return `${branch.taken ? '' : 'not '}case ${quoted}`;
  return branch.taken
    ? quoted
    : branch.source.module.language === 'python'
      ? `not (${quoted})`
      : `!(${quoted})`;
}

export function listConditions({ branches }: Path): string[] {
  return [...new Set(branches.filter(({ kind }) => kind !== 'operand').map(describeBranch))].slice(
    0,
    MAX_CONDITIONS,
  );
}

/** In the order of the lines on which they end. */
export function orderPaths(paths: readonly Path[]): Path[] {
  const lineOf = ({ outcome }: Path): number =>
    outcome.kind === 'returns' ? outcome.line : outcome.place.line;
  return paths.toSorted((a, b) => lineOf(a) - lineOf(b));
}

function describeFinalState({ kind, value, exception, text, changes }: CallOutcome): Record<string, unknown> {
  return {
    ...(kind === 'returns' ? { return: value } : kind === 'raises' ? { exception: exception ?? text } : {}),
    ...changes,
  };
}

export function reportPaths(analysis: PathAnalysis, maxPaths: number): FunctionReport {
  const { subject, inputs, unknown, bounds, isExhaustive } = analysis;
  const distinct = orderPaths(keepDistinct(analysis.tried, keyOfPath).slice(0, maxPaths));
  const paths = distinct.map((path, at): PathReport => {
    const outcome = toCallOutcome(path, subject);
    return {
      path_id: at,
      function: subject.name,
      conditions: listConditions(path),
      reproduction_input: toInputJson(path.given, subject.language),
      call: writeCall(subject, path.given),
      outcome,
      final_state: describeFinalState(outcome),
      is_reachable: true,
    };
  });
  const crashing = analysis.tried.filter(({ outcome }) => outcome.kind === 'throws' && outcome.isCrash);
  const crashes = keepDistinct(crashing, (path) => keyOfPath({ ...path, branches: [] })).map((path) => {
    const { text, file, line } = toCallOutcome(path, subject);
    return {
      exception: text,
      file,
      line,
      call: writeCall(subject, path.given),
      input: toInputJson(path.given, subject.language),
    };
  });
  const untaken = analysis.untaken.map((branch) => ({
    line: branch.test.line,
    condition: quoteSource(branch),
    never: branch.taken,
  }));
  return {
    function: subject.name,
    line: subject.ir.line,
    paths_explored: paths.length,
    paths,
    symbolic_variables: Object.fromEntries(
      inputs.map(({ name, shape }) => [name, describeShape(shape, subject.language === 'python')]),
    ),
    constraints: [...new Set(paths.flatMap(({ conditions }) => conditions))],
    dead_branches: isExhaustive ? untaken : [],
    unreached_branches: isExhaustive ? [] : untaken,
    crashes,
    unknown,
    bounds,
    complete: unknown.length === 0,
  };
}
