import type { Attachment } from '../../shared/transcript.ts';
import type { Attached } from '../contracts/tool.ts';
import type { Store } from '../store/store.ts';

/** A message's attachments: those already `stored`, and then `attached`. Undefined when there are none. */
export function storeAttached(
  { blobs }: Store,
  attached: readonly Attached[] = [],
  stored: readonly Attachment[] = [],
): Attachment[] | undefined {
  const all = [...stored, ...attached.map(({ bytes, ...rest }) => ({ ...rest, hash: blobs.put(bytes) }))];
  return all.length > 0 ? all : undefined;
}
