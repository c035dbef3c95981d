/** Images and PDFs that are pasted or dropped, on their way into a message. */
import { z } from 'zod';
import type { Attachment } from '../transcript.ts';
import { call } from './define.ts';

export const MAX_ATTACHMENTS = 10;
export const MAX_ATTACHMENT_BYTES = 20 * 1024 * 1024;
export const MEDIA_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp', 'application/pdf'] as const;

const hash = z.string().regex(/^[0-9a-f]{64}$/);

export const attachment = z.object({
  mediaType: z.enum(MEDIA_TYPES),
  hash,
  name: z.string().max(1000).optional(),
  text: z.string().max(100_000).optional(),
  isTextOnly: z.boolean().optional(),
});

export const attachmentCalls = {
  /** Scales down and stores `data`, which is base64. What it returns goes into `sessions/send`. */
  'attachments/add': call(
    z.object({
      name: z.string().max(1000),
      data: z.string().max(Math.ceil(MAX_ATTACHMENT_BYTES / 3) * 4, 'The limit is 20 MB.'),
    }),
  ).returns<Attachment>(),
  /** An image, as a `data:` address. */
  'attachments/show': call(z.object({ hash })).returns<string>(),
};
