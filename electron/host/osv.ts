import path from 'node:path';
import type { Osv } from '../tools/security/osv.ts';
import type { AppServices } from './services.ts';

export function connectOsv(url: string, { home, env }: AppServices): Osv {
  return {
    url,
    cacheFolder: path.join(home, 'cache'),
    async send(address, body, signal) {
      const { readBody, sendRequest } = await import('../providers/http.ts');
      const headers = { 'user-agent': 'lathe', 'content-type': 'application/json' };
      const response = await sendRequest(address, { headers, body, signal }, env);
      return { status: response.statusCode ?? 0, text: await readBody(response) };
    },
  };
}
