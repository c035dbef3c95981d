import { NONE, type Facts, type Reference } from './facts.ts';

/** The bindings of each scope of one file by name, and the rules by which a use finds one. */
export class ScopeNames {
  /** Scopes from inside which the names of enclosing classes cannot be seen. */
  readonly blindToClasses = new Set<number>();
  /** By scope, the names that mean the module's although a scope between may have them. */
  readonly globals = new Map<number, Set<string>>();

  readonly #facts: Facts;
  readonly #tables: Map<string, number[]>[] = [];

  constructor(facts: Facts) {
    this.#facts = facts;
  }

  add(name: string, scope: number, binding: number): void {
    const table = (this.#tables[scope] ??= new Map<string, number[]>());
    table.set(name, table.get(name)?.concat(binding) ?? [binding]);
  }

  /** The latest binding in this very scope. */
  find(name: string, scope: number, space: number): number {
    const candidates = this.#tables[scope]?.get(name);
    return candidates?.findLast((index) => (this.#facts.bindings[index]?.space ?? 0) & space) ?? NONE;
  }

  bindAll(): void {
    for (const reference of this.#facts.references) {
      if (reference.form === 'name' && reference.binding === NONE)
        reference.binding = this.#lookUp(reference);
    }
  }

  /** The binding that a use can see, from its own scope outwards. */
  #lookUp({ name, offset, scope: from, space }: Reference): number {
    const { scopes, bindings } = this.#facts;
    const isVisible = (index: number): boolean => {
      const binding = bindings[index];
      if (!binding || binding.memberOnly) return false;
      return (binding.space & space) !== 0 && (binding.visibleFrom ?? 0) <= offset;
    };
    let blind = false;
    for (let scope = from; scope !== NONE; scope = scopes[scope]?.parent ?? NONE) {
      if (this.globals.get(scope)?.has(name)) scope = 0;
      const isHidden = blind && scopes[scope]?.kind === 'class';
      const found = isHidden ? undefined : this.#tables[scope]?.get(name)?.findLast(isVisible);
      if (found !== undefined) return found;
      blind ||= this.blindToClasses.has(scope);
    }
    return NONE;
  }
}
