import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import { findLanguage, LANGUAGES } from '../languages/index.ts';
import type { Language } from '../languages/language.ts';
import type { ProjectView } from './project-view.ts';
import { SUPPORTED_LANGUAGES } from './symbols.ts';

/** Code that a caller names by its file, or gives as text. `language` may be `auto`. */
export type CodeInput = { path: string } | { code: string; language?: string };

export const cleanText = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

export function snippetPath({ roots }: ProjectView, language: Language): string {
  return path.join(roots[0] ?? path.sep, `<code>${language.extensions[0]}`);
}

/** The language named; failing that, the first whose grammar has to skip the least of these texts. */
export function chooseLanguage(project: ProjectView, texts: string[], name = 'auto'): Language {
  const named = findLanguage(name);
  if (named) return named;
  if (name !== 'auto' && name !== '') {
    throw new LatheError(`Lathe does not parse ${name}. It parses ${SUPPORTED_LANGUAGES}.`, {
      code: 'unsupported',
    });
  }
  let best = { language: LANGUAGES[0] as Language, faults: Infinity };
  for (const language of LANGUAGES) {
    const file = snippetPath(project, language);
    let faults = 0;
    for (const text of texts) {
      const tree = project.withFiles(new Map([[file, cleanText(text)]])).tree(file);
      faults += tree?.errorOffsets.length ?? 0;
      tree?.rootNode.walk((node) => {
        if (node.type === 'ERROR') faults += node.endIndex - node.startIndex;
        return node.type !== 'ERROR';
      });
    }
    if (faults < best.faults) best = { language, faults };
    if (faults === 0) break;
  }
  return best.language;
}

export function openCode(project: ProjectView, input: CodeInput): { project: ProjectView; path: string } {
  if ('path' in input) return { project, path: input.path };
  const file = snippetPath(project, chooseLanguage(project, [input.code], input.language));
  return { project: project.withFiles(new Map([[file, cleanText(input.code)]])), path: file };
}
