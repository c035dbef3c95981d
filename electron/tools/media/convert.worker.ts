/** Does one conversion and ends, so that a decoder's memory goes with it. */
import { parentPort, workerData } from 'node:worker_threads';
import { describeError } from '../../../shared/errors.ts';

const CONVERSIONS = {
  fitImage: async () => (await import('./fit-image.ts')).fitImage,
  readPdf: async () => (await import('./read-pdf.ts')).readPdf,
  toMarkdown: async () => (await import('../web/to-markdown.ts')).toMarkdown,
};

export type Conversions = {
  [Name in keyof typeof CONVERSIONS]: Awaited<ReturnType<(typeof CONVERSIONS)[Name]>>;
};

const { name, input } = workerData as { name: keyof Conversions; input: never };
try {
  const run = await CONVERSIONS[name]();
  parentPort?.postMessage({ output: await run(input) });
} catch (error) {
  parentPort?.postMessage({ fault: describeError(error) });
}
