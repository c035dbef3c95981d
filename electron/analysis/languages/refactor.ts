import { go } from './go/refactor.ts';
import { java } from './java/refactor.ts';
import { javascript } from './javascript/refactor.ts';
import type { LanguageFamily } from './language.ts';
import { python } from './python/refactor.ts';
import type { RefactorRules } from './refactor-rules.ts';
import { rust } from './rust/refactor.ts';

/** Apart from `Language`, so that only refactoring pays for loading them. */
export const REFACTOR_RULES: Record<LanguageFamily, RefactorRules> = { python, javascript, java, go, rust };
