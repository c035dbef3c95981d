/** Keeps web pages away from a server on this machine: by DNS rebinding, or by a request across sites. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

function readHostName(address: string): string {
  return URL.canParse(address) ? new URL(address).hostname : '';
}

/** Why the request is not one from a local program or page, if it is not. `ownHost` is where the server listens. */
export function findForeignHeader({ headers }: IncomingMessage, ownHost: string): string | undefined {
  const isOwn = (address: string): boolean =>
    isLoopback(readHostName(address)) || readHostName(address) === ownHost;
  if (!isOwn(`http://${headers.host}`)) return 'The Host header does not name this machine.';
  if (headers.origin !== undefined && !isOwn(headers.origin)) return 'Requests from that Origin are refused.';
  return undefined;
}

/** Takes the same time wherever the two differ. */
export function isSameToken(given: string, wanted: string): boolean {
  const digest = (token: string): Buffer => createHash('sha256').update(token).digest();
  return timingSafeEqual(digest(given), digest(wanted));
}
