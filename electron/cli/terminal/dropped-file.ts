/** A terminal turns a file that is dropped on it into a paste of its path. */
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { LatheError } from '../../../shared/errors.ts';
import { MAX_ATTACHMENT_BYTES } from '../../../shared/protocol/attachments.ts';
import type { Client } from '../../../shared/protocol/index.ts';
import type { Attachment } from '../../../shared/transcript.ts';

const MEDIA = /^[^\n]+\.(png|jpe?g|gif|webp|pdf)['"]?$/i;

/** Terminals quote the path, escape its spaces or give an address. */
function listSpellings(text: string): string[] {
  if (text.startsWith('file://')) return [fileURLToPath(text)];
  const unquoted = /^(['"])(.*)\1$/.exec(text)?.[2];
  return unquoted ? [unquoted.replaceAll("'\\''", "'")] : [text, text.replace(/\\(.)/g, '$1')];
}

/** The image or PDF whose full path is all of `paste`. */
export function findDroppedFile(paste: string): string | undefined {
  if (!MEDIA.test(paste.trim())) return undefined;
  try {
    return listSpellings(paste.trim()).find(
      (file) => path.isAbsolute(file) && statSync(file, { throwIfNoEntry: false })?.isFile(),
    );
  } catch {
    return undefined;
  }
}

export async function attachFile(client: Client, file: string): Promise<Attachment> {
  const name = path.basename(file);
  if (statSync(file).size > MAX_ATTACHMENT_BYTES) throw new LatheError(`${name} is over the limit of 20 MB.`);
  return client.call('attachments/add', { name, data: readFileSync(file).toString('base64') });
}
