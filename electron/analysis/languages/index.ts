import path from 'node:path';
import { parseWithGrammar } from './grammars.ts';
import type { Language } from './language.ts';
import type { SyntaxTree } from './syntax.ts';

export const LANGUAGES: readonly Language[] = [
  { id: 'python', family: 'python', name: 'python', extensions: ['.py', '.pyi', '.pyw'] },
  { id: 'javascript', family: 'javascript', name: 'javascript', extensions: ['.js', '.jsx', '.mjs', '.cjs'] },
  { id: 'typescript', family: 'javascript', name: 'typescript', extensions: ['.ts', '.mts', '.cts'] },
  { id: 'tsx', family: 'javascript', name: 'typescript', extensions: ['.tsx'] },
  { id: 'java', family: 'java', name: 'java', extensions: ['.java'] },
  { id: 'go', family: 'go', name: 'go', extensions: ['.go'] },
  { id: 'rust', family: 'rust', name: 'rust', extensions: ['.rs'] },
];

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language] as const)),
);

export function languageOf(file: string): Language | undefined {
  return BY_EXTENSION.get(path.extname(file));
}

export function parse(language: Language, text: string): SyntaxTree {
  return parseWithGrammar(language.id, text);
}
