import type { GeneratedTests } from '../../shared/protocol/behaviour.ts';
import { openFile } from '../editor/files.ts';
import { host } from '../host/client.ts';
import { confirm, toast } from '../ui/index.ts';

/** False if the user would rather keep the file that is there. */
export async function saveTests({ file, code }: GeneratedTests): Promise<boolean> {
  const exists = await host.call('files/read', { path: file }).then(
    () => true,
    () => false,
  );
  const detail = `${file} exists already.`;
  if (exists && !(await confirm({ title: 'Replace the tests?', detail, action: 'Replace', danger: true })))
    return false;
  await host.call('files/save', { path: file, text: code });
  toast(`Saved ${file}`, { action: { label: 'Open', run: () => openFile(file) } });
  return true;
}
