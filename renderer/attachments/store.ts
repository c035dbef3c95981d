/** The images and PDFs of the message being written. */
import type { ClipboardEvent } from 'react';
import { create } from 'zustand';
import { LatheError } from '../../shared/errors.ts';
import { MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS, MEDIA_TYPES } from '../../shared/protocol/attachments.ts';
import type { Attachment } from '../../shared/transcript.ts';
import { host } from '../host/client.ts';
import { focusPart } from '../shell/layout.ts';
import { attempt } from '../ui/index.ts';

/** `pending` counts those that are still being scaled down. */
export const useAttached = create<{ ready: Attachment[]; pending: number }>(() => ({
  ready: [],
  pending: 0,
}));

export const isAttachable = (file: File): boolean => MEDIA_TYPES.some((type) => type === file.type);

function readBase64(file: File): Promise<string> {
  const reader = new FileReader();
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve((reader.result as string).replace(/^[^,]*,?/, ''));
    reader.onerror = () => reject(new LatheError(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}

export function restoreAttached(attachments: readonly Attachment[] = []): void {
  useAttached.setState(({ ready }) => ({
    ready: [...new Map([...ready, ...attachments].map((one) => [one.hash, one])).values()],
  }));
}

export async function attachFile(file: File): Promise<void> {
  const { ready, pending } = useAttached.getState();
  if (file.size > MAX_ATTACHMENT_BYTES) throw new LatheError(`${file.name} is over the limit of 20 MB.`);
  if (ready.length + pending >= MAX_ATTACHMENTS)
    throw new LatheError(`A message takes at most ${MAX_ATTACHMENTS} attachments.`);
  useAttached.setState({ pending: pending + 1 });
  focusPart('composer');
  try {
    restoreAttached([await host.call('attachments/add', { name: file.name, data: await readBase64(file) })]);
  } finally {
    useAttached.setState((state) => ({ pending: state.pending - 1 }));
  }
}

export function attachPasted(event: ClipboardEvent): void {
  const files = [...event.clipboardData.files].filter(isAttachable);
  // A spreadsheet or a word processor copies a picture of the selection along with its text.
  const isText = ['text/plain', 'text/html'].every((type) => event.clipboardData.getData(type).trim());
  if (files.length === 0 || isText) return;
  event.preventDefault();
  for (const file of files) attempt(attachFile(file));
}

export function detach(hash: string): void {
  useAttached.setState(({ ready }) => ({ ready: ready.filter((one) => one.hash !== hash) }));
}

export function takeAttached(): Attachment[] | undefined {
  const { ready } = useAttached.getState();
  useAttached.setState({ ready: [] });
  return ready.length > 0 ? ready : undefined;
}
