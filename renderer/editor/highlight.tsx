import type { ReactNode } from 'react';
import { findLanguage, loadGrammar, monaco } from './monaco.ts';
import { TOKEN_COLOURS } from './token-colours.ts';

/** Loads the grammar for a path or a language's name, and gives a function that colours code with it. */
export async function loadHighlighter(pathOrWord: string): Promise<(code: string) => ReactNode> {
  const language = findLanguage(pathOrWord);
  await loadGrammar(language);
  return (code) => {
    const lines = code.split(/\r\n?|\n/);
    return monaco.editor.tokenize(code, language).map((tokens, row) => (
      <span key={row}>
        {row > 0 && '\n'}
        {tokens.map(({ offset, type }, index) => {
          const text = lines[row]?.slice(offset, tokens[index + 1]?.offset);
          const colour = TOKEN_COLOURS[type.split('.')[0] ?? ''];
          return colour ? (
            <span key={offset} style={{ color: `var(--${colour})` }}>
              {text}
            </span>
          ) : (
            text
          );
        })}
      </span>
    ));
  };
}
