import type { Expression, FunctionIr, Span, Statement, Type } from '../../ir/nodes.ts';
import type { ModuleHost } from '../../languages/language.ts';
import type { Kind } from '../models/kinds.ts';
import type { Handler } from '../models/load.ts';
import type { Catalog } from '../models/schema.ts';
import type { Mark, Path, Store } from './store.ts';
import { moveTaint, type Datum, type Site, type Taint } from './taint.ts';
import {
  withTaints,
  type Arguments,
  type Cell,
  type ClassRef,
  type Closure,
  type Frame,
  type HeapObject,
  type Owner,
  type Unit,
  type Value,
} from './values.ts';

/** After this many steps a task follows no more calls. After ten times as many it is given up. */
export const STEP_LIMIT = 20_000;

/** A sink that untrusted data reaches, or a flaw, which has no `taint`. */
export interface Hit {
  kind: Kind;
  site: Site;
  /** What is called or assigned there. */
  name: string;
  confidence: number;
  taint?: Taint;
}

/** Where jumps of one kind arrive, and the paths that have taken them. */
export interface Landing {
  mark: Mark;
  paths: Path[];
  values: Value[];
}

/** One call in progress. */
export interface Activation {
  ir: FunctionIr;
  returns: Landing;
  /** By label; `continue` takes the negative. */
  jumps: Map<number, Landing>;
  /** The kind of sink that its result goes to. */
  resultSink?: Kind;
}

/** What one call did. */
export interface Summary {
  task: Task;
  steps: number;
  /** Its arguments were unknown, so no branch was left out on their account. */
  isGeneral: boolean;
  result: Value;
  /** Untrusted data in the result that it read itself. */
  own: readonly Taint[];
  /** Whether untrusted data that it was given is in the result, and for which sinks that is then safe. */
  passesOn: boolean;
  safe: number;
  /** It returned or stored data from a request, which only running it can place. */
  leaks: boolean;
}

/** A function that is run with no caller, as a framework or another program would run it. */
export interface Entry {
  closure: Closure;
  handler?: Handler;
  /** It has been run with its real arguments, and needs running again only if a framework calls it too. */
  onlyAsHandler?: boolean;
  /** The middleware that was registered together with it, in order. */
  before?: Closure[];
  /** The pattern of the paths for which it was registered. */
  route?: string;
  /** What the framework validates its input with. */
  schema?: Value;
}

/** What lasts for one run of an entry point, or the loading of one module. */
export interface Task {
  entry?: Entry;
  stack: Activation[];
  /** The `try` statements in progress. */
  catchers: Landing[];
  stepLimit: number;
  closures: Closure[];
  classes: ClassRef[];
  initializing: Set<ClassRef>;
  called: Set<FunctionIr>;
  /** The library objects that have been named, such as `flask.request`. */
  libraries: Map<string, HeapObject>;
  /** JavaScript's variables that are assigned and never declared. */
  undeclared: Map<string, Cell>;
  sources: Datum;
  /** Untrusted data is in a global, so a call with clean arguments may still meet it. */
  hasTaintedGlobals: boolean;
  hasSources: boolean;
  hasRemoteSources: boolean;
  /** The path of the request, where the route leaves it no freedom. */
  routePath?: string;
  /** The objects of the request that have been written to. */
  requestObjects?: Set<HeapObject>;
  /** The handler that middleware or a decorator is expected to call. */
  awaited?: { ir: FunctionIr; resultSink?: Kind; hasRun: boolean };
}

/** The state of a scan, and the way back into the interpreter for the parts that it is made of. */
export interface Machine {
  readonly project: ModuleHost & { allFiles(): readonly string[]; label(file: string): string };
  readonly catalog: Catalog;
  readonly store: Store;
  readonly summaries: Map<FunctionIr, Map<string, Summary>>;
  readonly options: {
    maxDepth: number;
    distrustsParameters: boolean;
    listsSinks?: boolean;
    /** Is shown the value of every expression, each time that it is evaluated. */
    observe?(this: void, expression: Expression, value: Value, frame: Frame): void;
  };
  frame: Frame;
  task: Task;
  steps: number;
  /** Counts the times that a constant decided a branch or an index. */
  decisions: number;
  evaluate(expression: Expression): Value;
  execute(statements: readonly Statement[]): void;
  call(callee: Value, given: Arguments, at: Span): Value;
  readMember(holder: Value, name: string, at: Span): Value;
  /** Applies what a declared type says of a value. */
  conform(value: Value, type: Type): Value;
  callMember(receiver: Value, name: string, given: Arguments, at: Span): Value;
  /** Runs the file's top level if that has not been done. */
  load(file: string): Unit | undefined;
  /** Runs code once and for good, whatever branch first needs it. */
  runApart(frame: Frame, run: () => void): void;
  enqueue(entry: Entry): void;
  /** The running entry point depends on something that outlives it. */
  noteSharedRead(owner: Owner): void;
  /** Untrusted data that middleware has left under this key, if the object is part of a request. */
  readRequestState(object: HeapObject, key: string): Value | undefined;
  report(hit: Hit): void;
  noteLimit(reason: string): void;
}

export function siteAt({ frame }: Machine, { line, start, end }: Span): Site {
  return { file: frame.unit.file, owner: frame.ir.id, line, start, end };
}

/** Adds a step to the flow of whatever is untrusted in the value. */
export function trace(machine: Machine, value: Value, at: Span, note: string): Value {
  if (value.taints.length === 0) return value;
  const site = siteAt(machine, at);
  return withTaints(
    value,
    value.taints.map((taint) => moveTaint(taint, site, note)),
  );
}

export function languageIn(machine: Machine): Unit['ir']['language'] {
  return machine.frame.unit.ir.language;
}

export function inFrame<Result>(machine: Machine, frame: Frame, run: () => Result): Result {
  const saved = machine.frame;
  machine.frame = frame;
  try {
    return run();
  } finally {
    machine.frame = saved;
  }
}

export function createFrame(machine: Machine, parent: Frame, details: Partial<Frame>): Frame {
  return {
    born: machine.store.tick(),
    era: machine.store.era,
    isDead: false,
    unit: parent.unit,
    ir: details.ir ?? parent.ir,
    span: details.span ?? details.ir ?? { start: 0, end: 0 },
    parent,
    variables: new Map(),
    self: details.self ?? parent.self,
    class: details.class ?? parent.class,
    isCaptured: false,
    yielded: undefined,
    given: parent.given,
  };
}

export function createLanding(machine: Machine): Landing {
  return { mark: machine.store.mark(), paths: [], values: [] };
}
