// A function made ready to be called on symbolic inputs, and what one call comes to.
import {
  nameClass,
  readArguments,
  readDatum,
  writeArguments,
  writeDatum,
  type ClassName,
  type Datum,
  type Given,
  type Language,
} from './data.ts';
import { findExport } from './exports.ts';
import { readInputs, readReceiver } from './inputs/annotations.ts';
import { makeArguments, splitArguments, type Argument, type Maker } from './inputs/build.ts';
import type { Input } from './inputs/shapes.ts';
import { createUsage, scanFunction, type Usage } from './inputs/usage.ts';
import { findMessage as findJavaScriptMessage } from './javascript/objects.ts';
import { JAVASCRIPT } from './javascript/semantics.ts';
import { findMessage as findPythonMessage } from './python/format.ts';
import { PYTHON } from './python/semantics.ts';
import { evaluate } from './run/expressions.ts';
import { defineFunction, spellDecorator } from './run/functions.ts';
import type { Branch, Effect, Machine, Source } from './run/machine.ts';
import { findDefinition, stateOf } from './run/module-state.ts';
import { moduleFrame, readGlobal } from './run/names.ts';
import { bind } from './run/patterns.ts';
import { execute } from './run/statements.ts';
import { peekText } from './run/text.ts';
import { createTrace, currentTrace, peek, Stop, unsupported, withTrace, type Place } from './run/trace.ts';
import { Thrown, type Class, type Text, type Value } from './run/values.ts';
import { listVariables, type Term } from './solve/terms.ts';
import type { Target } from './sources.ts';

export interface Subject extends Target {
  language: Language;
  machine: Machine;
  classes: Map<string, Class>;
  /** The first input is the instance on which it is called. */
  hasReceiver: boolean;
}

export type Ending =
  | { kind: 'returns'; value: Value; line: number }
  | { kind: 'throws'; thrown: Thrown; message?: Text }
  | { kind: 'stops'; stop: Stop };

export interface Call {
  given: Argument[];
  ending: Ending;
  branches: Branch[];
  effects: Effect[];
}

export type Outcome =
  | { kind: 'returns'; value: Datum; line: number }
  /** `value` is what JavaScript throws if that is no error. */
  | { kind: 'throws'; class?: ClassName; value?: Datum; message?: string; place: Place; isCrash: boolean }
  | { kind: 'unknown'; reason: string; place: Place; cause: Stop['kind'] };

/** One input and what the function does with it. */
export interface Example {
  given: Given[];
  outcome: Outcome;
  /** The arguments that the call changes, by their position in `given`. */
  changes: { at: number; value: Datum }[];
  /** Every argument as it is after the call. */
  finals: Datum[];
}

export function createMachine(source: Source): Machine {
  const semantics = source.module.language === 'python' ? PYTHON : JAVASCRIPT;
  return {
    semantics,
    evaluate,
    execute,
    bind,
    modules: new Map(),
    loading: 0,
    stack: [],
    branches: [],
    effects: [],
  };
}

export function createSubject(target: Target): Subject {
  const { ir, source } = target;
  const machine = { ...createMachine(source), draining: ir };
  const isOfClass =
    ir.isStatic ||
    ir.role === 'constructor' ||
    ir.decorators.some((decorator) => spellDecorator(decorator) === 'classmethod');
  return {
    ...target,
    language: machine.semantics.language,
    machine,
    classes: new Map(),
    hasReceiver: !!ir.owner && !isOfClass,
  };
}

/** Stack overflow is the one way in which a deep but finite computation can fail here. */
export function toStop(error: unknown): Stop {
  if (error instanceof Stop) return error;
  if (error instanceof RangeError) return new Stop('unfinished', 'it nests too deeply');
  throw error;
}

function begin({ source, ir }: Subject): void {
  Object.assign(currentTrace(), { file: source.file, at: ir, steps: 0 });
}

function findDefined({ machine, source }: Subject, ir: object): Value | undefined {
  for (const binding of stateOf(source.module).definitions.keys()) {
    const value = findDefinition(source.module, binding);
    if (
      (value?.kind === 'function' && value.function === ir) ||
      (value?.kind === 'class' && value.class === ir)
    )
      return readGlobal(machine, source, binding);
  }
  return undefined;
}

/** A name that is given another value later, or only on some condition, is not sure to mean this function. */
function findFunction(subject: Subject): Value {
  const { machine, ir, source, name } = subject;
  const defined = findDefined(subject, ir);
  if (defined) return defined;
  const isOnlyExported =
    subject.language === 'javascript' &&
    /^(function|lambda|method)$/.test(ir.role) &&
    findExport(source, name) !== undefined &&
    !source.facts.bindings.some(
      (binding, at) => binding.name === name && binding.scope === 0 && stateOf(source.module).writes.has(at),
    );
  return isOnlyExported
    ? defineFunction(ir, moduleFrame(machine, source))
    : unsupported(`\`${name}\`, which is not a function of its module by that name alone,`);
}

function findOwner(subject: Subject): Class {
  const owner = subject.ir.owner && findDefined(subject, subject.ir.owner);
  return owner?.kind === 'class' ? owner : unsupported('a method of this class');
}

/** Python's `self` and `cls` are parameters, but no arguments. */
const countImplicit = ({ language, ir }: Subject): number =>
  Number(language === 'python' && !!ir.owner && !ir.isStatic);

function readOwnInputs(subject: Subject, receiver: Usage, usages: Usage[]): Input[] {
  const { ir, source } = subject;
  begin(subject);
  try {
    const inputs = readInputs(ir.parameters.slice(countImplicit(subject)), usages, subject, source);
    return subject.hasReceiver
      ? [readReceiver(findOwner(subject), receiver, subject, source), ...inputs]
      : inputs;
  } catch (error) {
    const what =
      error instanceof Thrown
        ? 'of a class that fails to load'
        : `of a class in which ${toStop(error).reason.replace(/ is not modelled$/, '')}`;
    return [
      {
        name: 'self',
        shape: { kind: 'unknown', what: `an instance ${what}` },
        passing: 'position',
        isOptional: false,
      },
    ];
  }
}

/** The inputs of each. What any of them does with a parameter counts for all. */
export function inferInputs(subjects: readonly Subject[]): Input[][] {
  const receiver = createUsage();
  const usages = Array.from({ length: Math.max(...subjects.map(({ ir }) => ir.parameters.length)) }, () =>
    createUsage(),
  );
  for (const subject of subjects)
    scanFunction(subject.ir, subject.source, countImplicit(subject) ? [receiver, ...usages] : usages);
  return withTrace(createTrace(new Map()), () =>
    subjects.map((subject) => readOwnInputs(subject, receiver, usages)),
  );
}

function invoke(subject: Subject, given: Argument[]): Value {
  const { ir } = subject;
  const { semantics } = subject.machine;
  const [values, keywords] = splitArguments(given);
  if (!ir.owner) return semantics.call(findFunction(subject), values, keywords);
  if (ir.role === 'constructor') return semantics.construct(findOwner(subject), values, keywords);
  const receiver = (subject.hasReceiver && values.shift()) || findOwner(subject);
  const member = semantics.getMember(receiver, ir.name);
  return ir.role === 'getter' ? member : semantics.call(member, values, keywords, receiver);
}

const makerOf = ({ machine, classes }: Subject, isWide: boolean): Maker => ({
  machine,
  classes,
  isWide,
  made: new Map(),
});

export function callSubject(subject: Subject, inputs: readonly Input[], isWide: boolean): Call {
  const { machine } = subject;
  let given: Argument[] = [];
  let ending: Ending;
  begin(subject);
  try {
    given = makeArguments(inputs, makerOf(subject, isWide));
    Object.assign(machine, { branches: [], effects: [] });
    ending = { kind: 'returns', value: invoke(subject, given), line: machine.returnedAt ?? subject.ir.line };
  } catch (error) {
    ending =
      error instanceof Thrown
        ? describeThrow(error, subject.language)
        : { kind: 'stops', stop: toStop(error) };
  }
  const { branches, effects } = machine;
  Object.assign(machine, { branches: [], effects: [] });
  return { given, ending, branches, effects };
}

/**
 * The inputs of a result such as `3 * 5 // 100`, which comes to about nothing only because they are small. Such an
 * example shows little, and as a test it would pass with any rate.
 */
export function listTooSmall({ ending }: Call): Term[] {
  const term =
    ending.kind === 'returns' && (ending.value.kind === 'int' || ending.value.kind === 'float')
      ? ending.value.term
      : undefined;
  if (!term || term.depth < 2 || term.depth > 20) return [];
  if (Math.abs(Number(peek(term))) >= (term.operator === 'quotient' ? 10 : 2)) return [];
  return listVariables(term)
    .filter(({ variable }) => variable?.role === 'number')
    .slice(0, 1);
}

function describeThrow(thrown: Thrown, language: Language): Ending {
  const { value } = thrown;
  const findMessage = language === 'python' ? findPythonMessage : findJavaScriptMessage;
  return {
    kind: 'throws',
    thrown,
    message: value.kind === 'table' && value.message ? findMessage(value) : undefined,
  };
}

function readOutcome({ ending }: Call, subject: Subject): Outcome {
  if (ending.kind === 'stops') throw ending.stop;
  if (ending.kind === 'returns') {
    currentTrace().at = { line: ending.line, start: 0, end: 0 };
    return { kind: 'returns', value: readDatum(ending.value, subject), line: ending.line };
  }
  const { value, place, isDeliberate } = ending.thrown;
  const common = { kind: 'throws', place, isCrash: !isDeliberate } as const;
  if (value.kind !== 'table' || !value.message || !value.class)
    return { ...common, value: readDatum(value, subject) };
  return { ...common, class: nameClass(value.class), message: ending.message && peekText(ending.message) };
}

/** Reads a call's values under its model, without adding to its decisions. */
export function readExample(
  subject: Subject,
  inputs: readonly Input[],
  isWide: boolean,
  call: Call,
): Example {
  return withTrace(createTrace(currentTrace().model), () => {
    let given: Given[] = [];
    begin(subject);
    try {
      const maker = makerOf(subject, isWide);
      const fresh = makeArguments(inputs, maker);
      given = readArguments(fresh, maker);
      const outcome = readOutcome(call, subject);
      const write = (datum: Datum): string => writeDatum(datum, subject.language);
      const finals = call.given.map(({ value }) => readDatum(value, subject));
      const changes = finals
        .map((value, at) => ({ at, value }))
        .filter(
          ({ at, value }) => write(value) !== write(readDatum(fresh[at]?.value ?? { kind: 'null' }, subject)),
        );
      return { given, outcome, changes, finals };
    } catch (error) {
      const { reason, place, kind } = toStop(error);
      return { given, outcome: { kind: 'unknown', reason, place, cause: kind }, changes: [], finals: [] };
    }
  });
}

export type Callee = Pick<Subject, 'name' | 'language' | 'hasReceiver'> & {
  ir: Pick<Subject['ir'], 'name' | 'role' | 'isGenerator'>;
};

/** The call as source code. `written` replaces how the arguments are spelt. */
export function writeCall(
  { name, ir, language, hasReceiver }: Callee,
  given: readonly Given[],
  written = given.map((each) => writeArguments([each], language)),
): string {
  const listed = `(${written.slice(Number(hasReceiver)).join(', ')})`;
  if (ir.role === 'constructor')
    return `${language === 'python' ? '' : 'new '}${name.split('.')[0]}${listed}`;
  const call = (hasReceiver ? `${written[0]}.${ir.name}` : name) + (ir.role === 'getter' ? '' : listed);
  return !ir.isGenerator ? call : language === 'python' ? `list(${call})` : `[...${call}]`;
}
