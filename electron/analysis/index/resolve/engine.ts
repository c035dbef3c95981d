import type { ModuleHost } from '../../languages/language.ts';
import { Confidence, targetKey, unitFor, type Answer, type Engine, type Unit } from './meanings.ts';
import { findMember } from './members.ts';
import { follow, hitsOf, resolveReference } from './names.ts';
import { evaluate, thingsOf } from './values.ts';

/** A longer chain of one name depending on the next is left unknown, to spare the stack. */
const MAX_DEPTH = 150;
const UNRESOLVED: Answer = { hits: [], confidence: Confidence.none };

function dropRepeats(answer: Answer): Answer {
  if (answer.hits.length < 2) return answer;
  return { ...answer, hits: [...new Map(answer.hits.map((hit) => [targetKey(hit.target), hit])).values()] };
}

function createEngine(host: ModuleHost): Engine {
  const units = new Map<string, Unit | undefined>();
  const asking = new Set<string>();
  let depth = 0;
  const engine: Engine = {
    host,
    unitOf(file) {
      if (!units.has(file)) units.set(file, host.has(file) ? unitFor(host, file) : undefined);
      return units.get(file);
    },
    resolve(unit, index) {
      const known = unit.answers.get(index);
      const reference = unit.facts.references[index];
      if (known || !reference || depth > MAX_DEPTH) return known ?? UNRESOLVED;
      unit.answers.set(index, UNRESOLVED);
      depth++;
      const answer = dropRepeats(resolveReference(engine, unit, reference));
      depth--;
      unit.answers.set(index, answer);
      return answer;
    },
    follow: (unit, binding, space) => follow(engine, unit, binding, space),
    hitsOf: (unit, value, space) => hitsOf(engine, unit, value, space),
    evaluate: (unit, value) => evaluate(engine, unit, value),
    thingsOf: (hit) => thingsOf(engine, hit),
    findMember: (thing, name, space) => findMember(engine, thing, name, space),
    guard(question, compute) {
      if (asking.has(question) || asking.size > MAX_DEPTH) return [];
      asking.add(question);
      const result = compute();
      asking.delete(question);
      return result;
    },
  };
  return engine;
}

export const engineOf = (host: ModuleHost): Engine =>
  host.remember('resolver engine', () => createEngine(host));
