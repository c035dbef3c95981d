/** The resolver's working types, and what it keeps for each file. */
import { NONE, type Binding, type Facts, type Import, type Value } from '../../languages/facts.ts';
import { languageOf } from '../../languages/index.ts';
import type { ModuleHost, ModuleRules } from '../../languages/language.ts';

/** What a name stands for, at the end of any imports, aliases and re-exports. */
export type Target =
  | { kind: 'binding'; file: string; binding: number }
  | { kind: 'module'; path: string }
  /** Outside the project, by its dotted path: `os.path.join`, `print`, `<builtin>.append`. */
  | { kind: 'external'; name: string };

/** A target, and what it holds where that is not just the values of its binding. */
export interface Hit {
  target: Target;
  things?: () => Thing[];
}

export interface Answer {
  hits: Hit[];
  confidence: number;
}

export const Confidence = {
  /** By scope and import alone. */
  certain: 1,
  /** Through the declared or inferred type of a receiver. */
  inferred: 0.9,
  /** The receiver is sometimes this, and sometimes something unknown. */
  partial: 0.6,
  /** Only the member's name matches. */
  guessed: 0.3,
  none: 0,
} as const;

export interface ScopeThing {
  kind: 'scope';
  unit: Unit;
  scope: number;
  /** `super` has the members of the bases only. */
  as: 'itself' | 'instance' | 'super';
}

/** What an expression may be when the program runs. No things at all means that nothing is known. */
export type Thing =
  | ScopeThing
  | { kind: 'module'; path: string; rules: ModuleRules }
  | { kind: 'external'; name: string; isInstance: boolean }
  | { kind: 'collection'; of: Thing[] }
  | { kind: 'tuple'; items: Thing[][] }
  | { kind: 'unknown' };

/** One file, with the tables and answers made for it so far. */
export class Unit {
  readonly file: string;
  readonly facts: Facts;
  readonly rules: ModuleRules;
  readonly answers = new Map<number, Answer>();
  readonly bindingThings = new Map<number, Thing[]>();
  readonly lineages = new Map<number, Thing[]>();
  readonly extensions = new Map<number, ScopeThing[]>();
  readonly starImports: Import[];
  #byName: Map<string, number[]> | undefined;

  constructor(file: string, facts: Facts, rules: ModuleRules) {
    this.file = file;
    this.facts = facts;
    this.rules = rules;
    this.starImports = facts.imports.filter(({ name }) => name === '*').reverse();
  }

  /** In any scope, the last declared first. */
  bindingsNamed(name: string): number[] {
    if (!this.#byName) {
      this.#byName = new Map();
      for (let index = this.facts.bindings.length - 1; index >= 0; index--) {
        const { name: key } = this.facts.bindings[index] as Binding;
        const named = this.#byName.get(key);
        if (named) named.push(index);
        else this.#byName.set(key, [index]);
      }
    }
    return this.#byName.get(name) ?? [];
  }

  bindingsIn(scope: number, name: string, space: number): number[] {
    return this.bindingsNamed(name).filter((index) => {
      const binding = this.facts.bindings[index];
      return binding?.scope === scope && binding.space & space;
    });
  }

  definitionOfScope(scope: number): Facts['definitions'][number] | undefined {
    return this.facts.definitions[this.facts.scopes[scope]?.definition ?? NONE];
  }
}

/** The parts of the resolver call each other through this. */
export interface Engine {
  host: ModuleHost;
  unitOf(file: string): Unit | undefined;
  resolve(unit: Unit, reference: number): Answer;
  /** The binding itself, or what it imports. */
  follow(unit: Unit, binding: number, space: number): Hit[];
  /** What a value names, where `evaluate` gives what it holds. */
  hitsOf(unit: Unit, value: Value, space: number): Hit[];
  evaluate(unit: Unit, value: Value): Thing[];
  thingsOf(hit: Hit): Thing[];
  findMember(thing: Thing, name: string, space: number): Hit[];
  /** Runs `compute`, unless the same question is already being answered: code can define things in a circle. */
  guard<Item>(question: string, compute: () => Item[]): Item[];
}

export function unitFor(host: ModuleHost, file: string): Unit | undefined {
  const facts = host.facts(file);
  const rules = languageOf(file)?.modules;
  return facts && rules && new Unit(file, facts, rules);
}

/** For comparing targets within one view of the project. */
export function targetKey(target: Target): string {
  if (target.kind === 'binding') return `${target.file}#${target.binding}`;
  return target.kind === 'module' ? target.path : `external ${target.name}`;
}

export const bindingHit = (unit: Unit, binding: number): Hit => ({
  target: { kind: 'binding', file: unit.file, binding },
});

export const moduleHit = (path: string, rules: ModuleRules): Hit => ({
  target: { kind: 'module', path },
  things: () => [{ kind: 'module', path, rules }],
});

export const externalHit = (name: string): Hit => ({ target: { kind: 'external', name } });

export const isInProject = (hit: Hit): boolean => hit.target.kind !== 'external';

export const preferProject = (hits: Hit[]): Hit[] =>
  hits.some(isInProject) ? hits.filter(isInProject) : hits;

export const isSameScope = (a: Thing, b: ScopeThing): boolean =>
  a.kind === 'scope' && a.unit === b.unit && a.scope === b.scope;

/** The hits of the first candidate that has any in the project; failing that, of the first that has any. */
export function findFirst<Candidate>(
  candidates: Iterable<Candidate>,
  look: (candidate: Candidate) => Hit[],
): Hit[] {
  let fallback: Hit[] = [];
  for (const candidate of candidates) {
    const hits = look(candidate);
    if (hits.some(isInProject)) return hits;
    if (fallback.length === 0) fallback = hits;
  }
  return fallback;
}
