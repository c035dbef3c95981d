/**
 * One end of a connection that outlives its sockets. A frame is kept until the other end says that it has it, so
 * after a drop each side sends again exactly what was lost: events, calls and their results alike.
 */
import { z } from 'zod';

/** Each end reports at least this often, which also shows that the socket is alive. */
export const HEARTBEAT_MS = 10_000;
/** The host no longer has this page's link, so the page must load afresh. */
export const LINK_GONE = 4000;

const REPORT_EVERY_FRAMES = 16;

/** How many frames its sender has received, and perhaps one of its own. */
const packet = z.object({ received: z.int().min(0), frame: z.unknown().optional() });

export interface Link {
  send(this: void, frame: unknown): void;
  /** Takes a socket's first and every later message. Throws on one that is not a packet. */
  receive(this: void, text: string): void;
  attach(this: void, write: (text: string) => void): void;
  detach(this: void): void;
  report(this: void): void;
  /** The characters that the other end has not confirmed. */
  backlog(this: void): number;
}

export function createLink(onFrame: (frame: unknown) => void): Link {
  const unconfirmed: string[] = [];
  let [confirmed, received, backlog] = [0, 0, 0];
  let write: ((text: string) => void) | undefined;
  /** Until a new socket's first packet, it is not known where to go on from. */
  let isResumed = false;

  const writeFrame = (json: string): void => write?.(`{"received":${received},"frame":${json}}`);
  const report = (): void => write?.(`{"received":${received}}`);

  return {
    report,
    backlog: () => backlog,
    send(frame) {
      const json = JSON.stringify(frame);
      unconfirmed.push(json);
      backlog += json.length;
      if (isResumed) writeFrame(json);
    },
    receive(text) {
      const arrived = packet.parse(JSON.parse(text));
      for (const json of unconfirmed.splice(0, arrived.received - confirmed)) backlog -= json.length;
      confirmed = arrived.received;
      if (!isResumed) unconfirmed.forEach(writeFrame);
      isResumed = true;
      if (arrived.frame === undefined) return;
      if (++received % REPORT_EVERY_FRAMES === 0) report();
      onFrame(arrived.frame);
    },
    attach(writer) {
      [write, isResumed] = [writer, false];
      report();
    },
    detach() {
      [write, isResumed] = [undefined, false];
    },
  };
}
