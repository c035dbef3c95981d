// Follows untrusted data by running the program on abstract values: each file's top level, then each function.
import type { Gap } from '../../../../shared/security.ts';
import type { ProjectView } from '../../index/project-view.ts';
import type { Expression, FunctionIr, Span, Statement, Type } from '../../ir/nodes.ts';
import { loadCatalog, type Handler, type ModelSet } from '../models/load.ts';
import { callMember, callValue } from './calls.ts';
import { defineFieldFunctions, initializeClass } from './classes.ts';
import { runEntry } from './entries.ts';
import { evaluateExpression } from './expressions.ts';
import { createCell, createObject, findTaints, listFields } from './heap.ts';
import {
  createLanding,
  inFrame,
  STEP_LIMIT,
  type Entry,
  type Hit,
  type Machine,
  type Summary,
  type Task,
} from './machine.ts';
import { readMember } from './members.ts';
import { RequestState } from './request-state.ts';
import { executeStatement } from './statements.ts';
import { Store } from './store.ts';
import { conform, defineAliases } from './types.ts';
import { lowerFile } from './units.ts';
import {
  isReference,
  join,
  NOTHING,
  open,
  valueOf,
  type Arguments,
  type Cell,
  type Frame,
  type HeapObject,
  type Owner,
  type Unit,
  type Value,
} from './values.ts';

const MAX_NESTED_TASKS = 24;
/** How many times data can pass from one middleware to another. */
const MAX_DELIVERIES = 4;

class OutOfSteps extends Error {}

const createTask = (stepLimit: number, entry?: Entry): Task => ({
  entry,
  stack: [],
  catchers: [],
  stepLimit,
  closures: [],
  classes: [],
  initializing: new Set(),
  called: new Set(),
  libraries: new Map(),
  undeclared: new Map(),
  sources: { checked: 0 },
  hasTaintedGlobals: false,
  hasSources: false,
  hasRemoteSources: false,
  routePath: undefined,
  requestObjects: undefined,
  awaited: undefined,
});

export class Interpreter implements Machine {
  readonly project: ProjectView;
  readonly catalog = loadCatalog();
  readonly store = new Store();
  readonly summaries = new Map<FunctionIr, Map<string, Summary>>();
  readonly options: Machine['options'];
  readonly hits = new Map<string, Hit>();
  readonly limits = new Map<string, Gap>();
  /** Set whenever code runs. */
  frame!: Frame;
  task = createTask(0);
  steps = 0;
  decisions = 0;

  readonly #models: ModelSet;
  readonly #units = new Map<string, Unit | undefined>();
  /** By file, the entry points that have not run. */
  readonly #waiting = new Map<string, Entry[]>();
  readonly #scanned = new Set<string>();
  readonly #enqueued = new Map<FunctionIr, Set<Handler | string | undefined>>();
  readonly #requestState = new RequestState();
  readonly #readers = new Map<Owner, Set<Entry>>();
  readonly #outdated = new Set<Entry>();
  #nesting = 0;

  constructor(project: ProjectView, models: ModelSet, options: Machine['options']) {
    this.project = project;
    this.#models = models;
    this.options = options;
  }

  /** Runs the file's top level and each of its functions. False if it cannot be read. */
  scanFile(file: string): boolean {
    const unit = this.load(file);
    if (!unit) return false;
    this.#scanned.add(file);
    for (const owner of unit.classes) {
      initializeClass(this, owner);
      defineFieldFunctions(this, owner);
    }
    this.#drain(file);
    return true;
  }

  /** Runs the handlers that later files registered, and again whatever read a global before input reached it. */
  finish(): void {
    for (const file of this.#scanned) this.#drain(file);
    for (const entry of Array.from(this.#outdated)) this.#runEntry(entry);
    for (let round = 0; round < MAX_DELIVERIES; round++)
      for (const entry of this.#requestState.deliver()) this.#runEntry(entry);
  }

  #drain(file: string): void {
    for (const entry of this.#waiting.get(file) ?? []) this.#runEntry(entry);
    this.#waiting.delete(file);
  }

  #runEntry(entry: Entry): void {
    this.#runTask(entry.closure.frame, entry, () => {
      runEntry(this, entry);
      for (const object of this.task.requestObjects ?? [])
        for (const [key, value] of listFields(object))
          this.#requestState.write(this.#nameState(object, key), entry, value);
    });
  }

  #nameState({ type }: HeapObject, key: string): string {
    return `${this.frame.unit.ir.language} ${type} ${key}`;
  }

  readRequestState(object: HeapObject, key: string): Value | undefined {
    const { entry } = this.task;
    if (!entry || !this.frame.unit.models.requestState.has(object.type ?? '')) return undefined;
    const value = this.#requestState.read(this.#nameState(object, key), entry);
    if (value) this.task.hasSources = this.task.hasRemoteSources = true;
    return value;
  }

  /** What an entry point stores in a global is one more thing that the global may hold for the others. */
  #keep(cell: Cell, before: Value | undefined): Value | undefined {
    const { value } = cell;
    if (!value) return before;
    const taints = findTaints(value);
    const isRemote = taints.some(({ origin }) => origin.kind === 'remote');
    const bringsType =
      taints.length === 0 && value.atoms.some(isReference) && !before?.atoms.some(isReference);
    if (!isRemote && !bringsType) return before;
    if (!before || findTaints(before).length === 0) {
      for (const reader of this.#readers.get(cell.owner) ?? [])
        if (reader !== this.task.entry) this.#outdated.add(reader);
    }
    return open(join(before ?? NOTHING, value));
  }

  #runTask(frame: Frame, entry: Entry | undefined, run: () => void): void {
    const [outer, steps] = [this.task, this.steps];
    const task = (this.task = createTask(this.steps + STEP_LIMIT, entry));
    this.#nesting++;
    try {
      this.store.inNewEra(
        () =>
          inFrame(this, frame, () => {
            if (!entry) task.stack.push({ ir: frame.ir, returns: createLanding(this), jumps: new Map() });
            run();
          }),
        entry && ((cell, before) => this.#keep(cell, before)),
      );
    } catch (error) {
      if (!(error instanceof OutOfSteps || error instanceof RangeError)) throw error;
      inFrame(this, frame, () =>
        this.noteLimit(error instanceof RangeError ? 'nested too deeply' : 'too many steps'),
      );
    } finally {
      [this.task, this.steps] = [outer, steps];
      this.#nesting--;
    }
    const own = entry?.closure.ir ?? frame.ir;
    for (const closure of task.closures) {
      if (closure.ir.parent !== own || closure.ir.isAbstract) continue;
      this.enqueue({ closure, onlyAsHandler: entry !== undefined && task.called.has(closure.ir) });
    }
  }

  enqueue(entry: Entry): void {
    const { ir, frame } = entry.closure;
    const handlers = this.#enqueued.get(ir) ?? new Set();
    const way = entry.before?.map((one) => `${one.ir.id} ${one.ir.start}`).join() || entry.handler;
    if (handlers.has(way) || (handlers.size > 0 && !entry.handler)) return;
    this.#enqueued.set(ir, handlers.add(way));
    const waiting = this.#waiting.get(frame.unit.file) ?? [];
    this.#waiting.set(frame.unit.file, waiting);
    waiting.push(entry);
  }

  load(file: string): Unit | undefined {
    if (this.#units.has(file) || this.#nesting > MAX_NESTED_TASKS) return this.#units.get(file);
    const lowered = lowerFile(this.project, file);
    const module = createObject(this, 'map');
    const unit: Unit | undefined = lowered && {
      ...lowered,
      file,
      models: this.#models.of(lowered.ir.language),
      module,
      located: new Map(),
      classes: [],
      extensions: [],
    };
    this.#units.set(file, unit);
    if (!unit) return undefined;
    const { main } = unit.ir;
    const frame: Frame = (unit.frame = {
      born: 0,
      era: -1,
      unit,
      ir: main,
      span: main,
      variables: new Map(),
      isCaptured: true,
    });
    Object.assign(module, { born: 0, era: -1 });
    this.runApart(frame, () => {
      frame.era = this.store.era;
      module.fields = new Map([['exports', createCell(module, valueOf(createObject(this, 'map')))]]);
      unit.classes = this.task.classes;
      // A file that ends its own loading, on some platform or with some setting, still defines what follows.
      for (const statement of main.body) {
        this.store.isAlive = true;
        this.task.stepLimit = this.steps + STEP_LIMIT;
        this.execute([statement]);
      }
      defineAliases(this);
    });
    return unit;
  }

  runApart(frame: Frame, run: () => void): void {
    if (this.#nesting <= MAX_NESTED_TASKS) this.#runTask(frame, undefined, run);
  }

  evaluate(expression: Expression): Value {
    if (++this.steps > this.task.stepLimit + 9 * STEP_LIMIT) throw new OutOfSteps();
    const value = evaluateExpression(this, expression);
    this.options.observe?.(expression, value, this.frame);
    return value;
  }

  execute(statements: readonly Statement[]): void {
    for (const statement of statements) {
      if (!this.store.isAlive) return;
      executeStatement(this, statement);
    }
  }

  call(callee: Value, given: Arguments, at: Span): Value {
    return callValue(this, callee, given, at);
  }

  callMember(receiver: Value, name: string, given: Arguments, at: Span): Value {
    return callMember(this, receiver, name, given, at);
  }

  readMember(holder: Value, name: string, at: Span): Value {
    return readMember(this, holder, name, at);
  }

  conform(value: Value, type: Type): Value {
    return conform(this, value, type);
  }

  noteSharedRead(owner: Owner): void {
    const { entry } = this.task;
    if (!entry) return;
    const readers = this.#readers.get(owner);
    if (readers) readers.add(entry);
    else this.#readers.set(owner, new Set([entry]));
  }

  report(hit: Hit): void {
    if (!this.store.isAlive) return;
    const { kind, site, taint } = hit;
    const origin =
      taint?.origin.kind === 'local'
        ? 'local'
        : taint
          ? `${taint.origin.site.owner} ${taint.origin.site.start}`
          : '';
    const key = `${kind} ${site.file} ${site.start} ${site.end} ${origin}`;
    if (hit.confidence > (this.hits.get(key)?.confidence ?? 0)) this.hits.set(key, hit);
  }

  noteLimit(reason: string): void {
    const ir = this.task.entry?.closure.ir ?? this.task.stack[0]?.ir ?? this.frame.ir;
    const file = ir.id.slice(0, ir.id.indexOf(':'));
    this.limits.set(ir.id, {
      file,
      reason: `${ir.name} (line ${ir.line}) was not followed to the end: ${reason}`,
    });
  }
}
