import type { EquivalenceRules } from './equivalence-rules.ts';
import { go } from './go/equivalence.ts';
import { java } from './java/equivalence.ts';
import { javascript } from './javascript/equivalence.ts';
import type { LanguageFamily } from './language.ts';
import { python } from './python/equivalence.ts';
import { rust } from './rust/equivalence.ts';

/** Apart from `Language`, so that only verification pays for loading them. */
export const EQUIVALENCE_RULES: Record<LanguageFamily, EquivalenceRules> = {
  python,
  javascript,
  java,
  go,
  rust,
};
