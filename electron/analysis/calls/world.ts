import type { ClassIr, FunctionIr } from '../ir/nodes.ts';
import type { ModuleHost } from '../languages/language.ts';
import { createCell, OPAQUE, Solver } from './solver.ts';
import type { Cell, ClassValue, Container, Invocation, Routine, Site, Unit, Value } from './values.ts';

export function obtain<Key, Item>(map: Map<Key, Item>, key: Key, create: () => Item): Item {
  let item = map.get(key);
  if (item === undefined) map.set(key, (item = create()));
  return item;
}

/** Keeps `1` apart from `"1"`, for languages that do. */
export const indexKey = (position: number | bigint): string => `#${position}`;

/** All that is known of one project while its calls are resolved. */
export class World extends Solver {
  readonly host: ModuleHost;
  /** By absolute path. */
  readonly units = new Map<string, Unit>();
  readonly routines = new Map<FunctionIr, Routine>();
  readonly classes = new Map<ClassIr, ClassValue>();
  /** Methods by name, the names of all functions and those of accessors: most members need no check for any. */
  readonly methods = new Map<string, FunctionIr[]>();
  readonly functionNames = new Set<string>();
  readonly accessors = new Set<string>();
  /** Those that reach a function of the project. */
  readonly sites: Site[] = [];
  /** Calls of which nothing is known, not even that they leave the project. */
  unresolvedCalls = 0;
  readonly opaque = this.cellOf(OPAQUE);
  /** Calls whatever the cell holds. Given from outside, since models of built-ins both make calls and serve them. */
  readonly call: (callee: Cell, invocation: Invocation) => void;
  readonly #interned = new Map<string, Cell>();

  constructor(host: ModuleHost, call: (world: World, callee: Cell, invocation: Invocation) => void) {
    super();
    this.host = host;
    this.call = (callee, invocation) => call(this, callee, invocation);
  }

  /** What calling `callee` with these arguments gives. */
  apply(callee: Cell, site: Site, cells: Cell[]): Cell {
    const result = createCell();
    this.call(callee, { site, operands: cells.map((cell) => ({ cell })), result });
    return result;
  }

  intern(key: string, create: () => Cell): Cell {
    return obtain(this.#interned, key, create);
  }

  constant(key: string): Cell {
    return this.intern(`constant ${key}`, () => this.cellOf({ kind: 'constant', key }));
  }

  external(name: string): Cell {
    return this.intern(`external ${name}`, () => this.cellOf({ kind: 'external', name }));
  }

  connect(site: Site, callee: FunctionIr): void {
    if (!site.callees) this.sites.push(site);
    site.callees ??= new Map();
    if (!site.callees.has(callee)) site.callees.set(callee, this.confidence);
  }

  /** Into a place with a binding declared type, only what that type cannot tell needs to flow. */
  flowUntyped(from: Cell, to: Cell): void {
    if (from === this.opaque) return;
    this.watch(from, (value) => {
      if (value.kind === 'function' || (value.kind === 'container' && !value.isDeclared)) this.add(to, value);
    });
  }
}

export function createContainer(form: Container['form']): Container {
  return { kind: 'container', form, fields: new Map(), unkeyed: createCell() };
}

/** Whether nothing of the project can be reached through it by a member, an index or a call. */
export const isOutside = ({ kind }: Value): boolean =>
  kind === 'external' || kind === 'constant' || kind === 'rejection';
