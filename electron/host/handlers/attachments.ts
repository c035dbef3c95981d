import { LatheError } from '../../../shared/errors.ts';
import type { attachmentCalls } from '../../../shared/protocol/attachments.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import { findMediaType } from '../../tools/media/media-type.ts';
import type { HostServices } from '../services.ts';

export function attachmentHandlers({ store }: HostServices): Handlers<typeof attachmentCalls> {
  return {
    async 'attachments/add'({ name, data }, signal) {
      const { prepareMedia } = await import('../../tools/media/prepare.ts');
      const given = Buffer.from(data, 'base64');
      const media = await prepareMedia(given, name, signal);
      const [attached] = media.attachments;
      if (!attached)
        return {
          mediaType: 'application/pdf',
          hash: store.blobs.put(given),
          name,
          text: media.text,
          isTextOnly: true,
        };
      const { bytes, ...ready } = attached;
      return { ...ready, hash: store.blobs.put(bytes) };
    },
    'attachments/show'({ hash }) {
      const bytes = store.blobs.get(hash);
      const type = findMediaType(bytes);
      if (!type?.startsWith('image/')) throw new LatheError('That is not an image.');
      return `data:${type};base64,${bytes.toString('base64')}`;
    },
  };
}
