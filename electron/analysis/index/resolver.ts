/** What each name in a project refers to, across files: by scope, by import and by the types of receivers. */
import { languageOf } from '../languages/index.ts';
import type { ModuleHost } from '../languages/language.ts';
import { engineOf } from './resolve/engine.ts';
import { Confidence, type Target } from './resolve/meanings.ts';
import { listImportedFiles, locate } from './resolve/modules.ts';

export { Confidence, targetKey, type Target } from './resolve/meanings.ts';

export interface Resolution {
  /** More than one where the code allows several; none where the receiver is unknown or the name is missing. */
  targets: Target[];
  /** One of `Confidence`. */
  confidence: number;
}

/** References and imports are given by their index in the file's facts. */
export interface Resolver {
  resolve(this: void, file: string, reference: number): Resolution;
  resolveAll(this: void, file: string): Resolution[];
  /** For a member or keyword that `resolve` cannot place: everything of that name that it could be. */
  guess(this: void, file: string, reference: number): Target[];
  /** The files or folders that a module's spelling means in this file; none if it is outside the project. */
  locate(this: void, file: string, spelling: string): string[];
  importedFiles(this: void, file: string, imported: number): string[];
}

export function resolverOf(host: ModuleHost): Resolver {
  const engine = engineOf(host);

  function resolve(file: string, reference: number): Resolution {
    const unit = engine.unitOf(file);
    if (!unit) return { targets: [], confidence: Confidence.none };
    const { hits, confidence } = engine.resolve(unit, reference);
    return { targets: hits.map(({ target }) => target), confidence };
  }

  function listNamed(from: string, name: string, isKeyword: boolean): Target[] {
    const family = languageOf(from)?.family;
    return host.remember(`named ${family} ${isKeyword} ${name}`, () =>
      host.files().flatMap((file) => {
        const unit =
          languageOf(file)?.family === family && host.text(file)?.includes(name) && engine.unitOf(file);
        if (!unit) return [];
        const { bindings, scopes } = unit.facts;
        const fits = (index: number): boolean =>
          isKeyword
            ? bindings[index]?.kind === 'parameter'
            : scopes[bindings[index]?.scope ?? 0]?.kind === 'class';
        return unit
          .bindingsNamed(name)
          .filter(fits)
          .map((binding): Target => ({ kind: 'binding', file, binding }));
      }),
    );
  }

  return {
    resolve,
    resolveAll: (file) => engine.unitOf(file)?.facts.references.map((_, index) => resolve(file, index)) ?? [],
    guess(file, index) {
      const reference = engine.unitOf(file)?.facts.references[index];
      const canGuess = reference?.form === 'member' || reference?.form === 'keyword';
      return canGuess ? listNamed(file, reference.name, reference.form === 'keyword') : [];
    },
    locate(file, spelling) {
      const unit = engine.unitOf(file);
      return unit ? locate(engine, unit, spelling) : [];
    },
    importedFiles(file, index) {
      const unit = engine.unitOf(file);
      const imported = unit?.facts.imports[index];
      return unit && imported ? listImportedFiles(engine, unit, imported) : [];
    },
  };
}
