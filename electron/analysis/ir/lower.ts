import type { Facts } from '../languages/facts.ts';
import { GO } from '../languages/go/lower.ts';
import { JAVA } from '../languages/java/lower.ts';
import { JAVASCRIPT } from '../languages/javascript/lower.ts';
import type { Language, LanguageFamily } from '../languages/language.ts';
import { PYTHON } from '../languages/python/lower.ts';
import { RUST } from '../languages/rust/lower.ts';
import type { SyntaxTree } from '../languages/syntax.ts';
import { Lowering, type Dialect } from './lowering.ts';
import type { ModuleIr } from './nodes.ts';

const DIALECTS: Record<LanguageFamily, Dialect> = {
  python: PYTHON,
  javascript: JAVASCRIPT,
  java: JAVA,
  go: GO,
  rust: RUST,
};

/** `path` is the file as results name it; it starts the id of every function. */
export function lowerTree(language: Language, tree: SyntaxTree, facts: Facts, path: string): ModuleIr {
  return new Lowering(DIALECTS[language.family], tree, facts, path, language.family).module;
}
