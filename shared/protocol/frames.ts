/** What crosses a transport. Each side parses a frame on arrival. */
import { z } from 'zod';

export const clientFrame = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), id: z.int(), method: z.string(), params: z.unknown() }),
  z.object({ type: z.literal('cancel'), id: z.int() }),
  /** Starts the events. */
  z.object({ type: z.literal('listen') }),
]);

export const hostFrame = z.discriminatedUnion('type', [
  z.object({ type: z.literal('result'), id: z.int(), value: z.unknown().optional() }),
  z.object({ type: z.literal('error'), id: z.int(), code: z.string(), message: z.string() }),
  z.object({ type: z.literal('event'), number: z.int(), name: z.string(), payload: z.unknown() }),
]);

export type ClientFrame = z.output<typeof clientFrame>;
export type HostFrame = z.output<typeof hostFrame>;

/** One end of a transport. */
export interface Channel<Outgoing> {
  send(this: void, frame: Outgoing): void;
  onFrame(this: void, listener: (frame: unknown) => void): void;
}
