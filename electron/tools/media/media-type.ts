import type { Attachment } from '../../../shared/transcript.ts';

const SIGNATURES: [Attachment['mediaType'], RegExp][] = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^474946383[79]61/],
  ['image/webp', /^52494646.{8}57454250/],
  ['application/pdf', /^255044462d3[12]2e/],
];

/** By its first bytes, since a provider refuses a JPEG that is called a PNG. */
export function findMediaType(bytes: Uint8Array): Attachment['mediaType'] | undefined {
  const start = Buffer.from(bytes.subarray(0, 12)).toString('hex');
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}
