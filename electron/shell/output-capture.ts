import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { plural } from '../../shared/text.ts';
import { openSpillFile, type SpillFile } from './spill-file.ts';

export interface CapturedOutput {
  /** Well-formed and without colour codes. When cut, a note stands where the middle was. */
  text: string;
  truncated: boolean;
  /** The file that holds more of it than `text` does. */
  savedTo?: string;
}

export interface OutputCapture {
  append(this: void, chunk: Buffer): void;
  finish(this: void): CapturedOutput;
}

/** The end of a log says how it went, so it gets the larger share. */
const HEAD_SHARE = 1 / 3;
/** A cut moves to a line's edge when one is this near, so that it leaves no half of a word or a secret. */
const MAX_PARTIAL_LINE = 500;

function trimHead(head: Buffer): Buffer {
  const end = head.lastIndexOf('\n') + 1;
  return end > 0 && head.length - end <= MAX_PARTIAL_LINE ? head.subarray(0, end) : head;
}

function trimTail(tail: Buffer): Buffer {
  let start = tail.subarray(0, Math.min(MAX_PARTIAL_LINE, tail.length - 1)).indexOf('\n') + 1;
  const isContinuationByte = (byte = 0): boolean => (byte & 0xc0) === 0x80;
  while (start < 3 && isContinuationByte(tail[start])) start++;
  return tail.subarray(start);
}

function describeRest(spill: SpillFile | undefined, total: number): string {
  if (!spill) return 'Run it again with its output filtered or sent to a file.';
  const saved = spill.close();
  const extent = saved < total ? `The first ${plural(saved, 'byte')} are` : 'All of it is';
  return `${extent} in ${spill.path}; search that file or read a range of it.`;
}

/** Keeps at most `limit` bytes of a stream in memory: its start and its end. */
export function captureOutput(limit: number): OutputCapture {
  const headLimit = Math.floor(limit * HEAD_SHARE);
  const tailLimit = limit - headLimit;
  let head: Buffer | undefined;
  let chunks: Buffer[] = [];
  let held = 0;
  let total = 0;
  let spill: SpillFile | undefined;

  return {
    append(chunk) {
      total += chunk.length;
      held += chunk.length;
      chunks.push(chunk);
      if (head) spill?.write(chunk);
      else if (total > limit) {
        const all = Buffer.concat(chunks);
        head = all.subarray(0, headLimit);
        spill = openSpillFile();
        spill?.write(all);
      }
      if (held > 2 * limit) {
        chunks = [Buffer.concat(chunks).subarray(-tailLimit)];
        held = tailLimit;
      }
    },
    finish() {
      const kept = Buffer.concat(chunks);
      if (!head) return { text: stripVTControlCharacters(kept.toString()), truncated: false };
      const start = trimHead(head);
      const end = trimTail(kept.subarray(-tailLimit));
      const note = `[${plural(total - start.length - end.length, 'byte')} left out. ${describeRest(spill, total)}]`;
      // A decoder holds back a character that the cut left unfinished.
      const opening = new StringDecoder().write(start).replace(/\n$/, '');
      const pieces = [opening, note, end.toString()].map(stripVTControlCharacters);
      return { text: pieces.join('\n'), truncated: true, savedTo: spill?.path };
    },
  };
}
