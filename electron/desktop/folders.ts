import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { dialog, type BrowserWindow } from 'electron';
import { describeError } from '../../shared/errors.ts';
import type { Client } from '../../shared/protocol/index.ts';

/** The absolute paths on this process's command line. A file manager passes them as URLs. */
export function readFolderArguments(): string[] {
  const words = process.argv.slice(1).filter((word) => !word.startsWith('-'));
  // From a checkout, the first word names the app itself.
  return words
    .slice(process.defaultApp ? 1 : 0)
    .map((word) => (word.startsWith('file:///') ? fileURLToPath(word) : path.resolve(word)));
}

/** With `workspace/open` the first good folder replaces the project; all others join it. */
export async function openFolders(
  client: Client,
  window: BrowserWindow,
  folders: readonly string[],
  firstMethod: 'workspace/open' | 'workspace/add',
): Promise<void> {
  let method = firstMethod;
  const failures: string[] = [];
  for (const folder of folders) {
    try {
      await client.call(method, { path: folder });
      method = 'workspace/add';
    } catch (error) {
      failures.push(describeError(error));
    }
  }
  if (failures.length === 0 || window.isDestroyed()) return;
  const detail = failures.join('\n');
  console.error(detail);
  void dialog.showMessageBox(window, { type: 'warning', message: 'A folder could not be opened.', detail });
}
