import { FolderInput } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { errorCode, LatheError } from '../../shared/errors.ts';
import { attachFile, isAttachable } from '../attachments/store.ts';
import { openFile } from '../editor/files.ts';
import { bridge } from '../host/bridge.ts';
import { host } from '../host/client.ts';
import { attempt } from '../ui/index.ts';
import { useWorkspace } from './store.ts';

async function receive(file: File): Promise<void> {
  if (isAttachable(file) && useWorkspace.getState().workspace) return attachFile(file);
  const path = bridge.pathForFile(file);
  if (!path)
    throw new LatheError(`Lathe cannot tell where ${file.name} is on disk. Use Open Folder instead.`);
  try {
    await host.call('workspace/add', { path });
  } catch (error) {
    if (errorCode(error) !== 'not-a-folder' || !useWorkspace.getState().workspace) throw error;
    openFile(path);
  }
}

/** The whole window takes dropped folders, which join the workspace, images and PDFs, which join the message, and other files, which open. */
export function DropZone(): ReactNode {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    function listen(type: 'dragover' | 'dragleave' | 'drop'): void {
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          event.stopPropagation();
          setOver(type === 'dragover' || (type === 'dragleave' && event.relatedTarget !== null));
          if (type !== 'drop') return;
          // In turn, since the first may open the project that the rest join.
          let queue = Promise.resolve();
          for (const file of event.dataTransfer.files) {
            const received = queue.then(() => receive(file));
            attempt(received);
            queue = received.catch(() => undefined);
          }
        },
        { capture: true, signal: controller.signal },
      );
    }
    (['dragover', 'dragleave', 'drop'] as const).forEach(listen);
    return () => controller.abort();
  }, []);
  return (
    isOver && (
      <div className="drop-overlay row">
        <FolderInput /> Drop to add to the workspace, or to attach an image or a PDF
      </div>
    )
  );
}
