/** Monaco would take a carriage return inside a line for a line end, so it is shown as a symbol instead. */
import { LatheError } from '../../shared/errors.ts';

const SYMBOL = '␍';

export function showReturns(text: string): string {
  return text.replaceAll('\r', SYMBOL);
}

/** What undoes `showReturns` for edits of `text`. */
export function chooseRestorer(text: string): (shown: string) => string {
  if (!text.includes('\r')) return (shown) => shown;
  if (!text.includes(SYMBOL)) return (shown) => shown.replaceAll(SYMBOL, '\r');
  return () => {
    throw new LatheError(
      `This file has both stray carriage returns and the symbol ${SYMBOL}, so Lathe cannot save it exactly. Use another editor.`,
    );
  };
}
