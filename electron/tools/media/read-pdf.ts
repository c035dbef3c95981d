// PDF.js uses parts of the language that Node 20 lacks. They are added to this worker alone.
import 'core-js/actual/index.js';
import { getDocumentProxy } from 'unpdf';

const MAX_PAGES = 1000;

/** The text of each of the first thousand pages. */
export async function readPdf(
  bytes: Uint8Array,
): Promise<{ pages: string[]; total: number; isLocked: boolean }> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((cause: unknown) => {
    const needsPassword = cause instanceof Error && cause.name === 'PasswordException';
    if (cause instanceof Error && !cause.name.endsWith('Exception')) throw cause;
    throw new Error(needsPassword ? 'The PDF needs a password.' : 'The PDF is damaged or cut short.', {
      cause,
    });
  });
  const pages: string[] = [];
  for (let number = 1; number <= Math.min(pdf.numPages, MAX_PAGES); number++) {
    const { items } = await (await pdf.getPage(number)).getTextContent();
    const pieces = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : ''));
    pages.push(pieces.join('').trim());
  }
  const { EncryptFilterName } = (await pdf.getMetadata()).info as { EncryptFilterName?: string | null };
  return { pages, total: pdf.numPages, isLocked: Boolean(EncryptFilterName) };
}
