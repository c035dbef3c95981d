import path from 'node:path';
import { FactsBuilder } from './facts-builder.ts';
import type { Facts } from './facts.ts';
import { go } from './go/index.ts';
import { parseWithGrammar } from './grammars.ts';
import { java } from './java/index.ts';
import { javascript, tsx, typescript } from './javascript/index.ts';
import type { Language } from './language.ts';
import { python } from './python/index.ts';
import { rust } from './rust/index.ts';
import type { SyntaxTree } from './syntax.ts';

export const LANGUAGES: readonly Language[] = [python, javascript, typescript, tsx, java, go, rust];

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language] as const)),
);

export function languageOf(file: string): Language | undefined {
  return BY_EXTENSION.get(path.extname(file).toLowerCase());
}

/** Accepts a language's name or one of its extensions: `python`, `py`, `.py`. */
export function findLanguage(name: string): Language | undefined {
  const wanted = name.toLowerCase().replace(/^\./, '');
  return LANGUAGES.find(({ id }) => id === wanted) ?? BY_EXTENSION.get(`.${wanted}`);
}

export function parse(language: Language, text: string, file?: string): SyntaxTree {
  return parseWithGrammar(language.id, text, file);
}

export function extractFacts(language: Language, tree: SyntaxTree): Facts {
  const builder = new FactsBuilder(tree, language.handlers);
  builder.visit(tree.rootNode);
  return builder.finish();
}
