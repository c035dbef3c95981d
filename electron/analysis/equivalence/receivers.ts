/** Whether the object that some reflection is applied to could be an instance of certain classes. */
import type { ProjectView } from '../index/project-view.ts';
import { engineOf } from '../index/resolve/engine.ts';
import { findReferenceAt, NONE } from '../languages/facts.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { rulesOf } from './source-file.ts';

/** `classes` holds `file#scope` for each. True wherever the object is not known. */
export function couldBeOneOf(
  view: ProjectView,
  file: string,
  token: SyntaxNode,
  classes: ReadonlySet<string>,
): boolean {
  const subject = rulesOf(file)?.naming.findSubject?.(token);
  const engine = engineOf(view);
  const unit = engine.unitOf(file);
  if (!subject || !unit) return true;
  if (subject === 'own class') {
    const isAround = (start: number, end: number): boolean =>
      start <= token.startIndex && token.startIndex < end;
    const around = unit.facts.scopes.flatMap(({ kind, start, end }, at) =>
      kind === 'class' && isAround(start, end) ? at : [],
    );
    return around.some((scope) => classes.has(`${file}#${scope}`));
  }
  const reference = subject.children.length === 0 ? findReferenceAt(unit.facts, subject.startIndex) : NONE;
  const things = reference === NONE ? [] : engine.evaluate(unit, { kind: 'reference', reference });
  return (
    things.length === 0 ||
    things.some((thing) => {
      if (thing.kind === 'scope') return classes.has(`${thing.unit.file}#${thing.scope}`);
      return (
        thing.kind === 'unknown' ||
        (thing.kind === 'external' && !/^(<builtin>|str|bytes|int|dict|list|String)$/.test(thing.name))
      );
    })
  );
}
