/** What signing in to a server leaves: in the keychain, or without one in a file that only its owner can read. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';
import { openKeychain } from '../../config/keychain.ts';
import { writeFileSafely } from '../../files/write.ts';

export interface Grant {
  redirectUrl: string;
  client?: OAuthClientInformationMixed;
  tokens?: OAuthTokens;
}

export interface GrantStore {
  exists(this: void): boolean;
  read(this: void): Promise<Grant | undefined>;
  save(this: void, grant: Grant): Promise<void>;
  delete(this: void): Promise<void>;
}

/** Kept by address, so that a token goes to no other server that takes the name. */
export function openGrantStore(home: string, url: string): GrantStore {
  const name = `mcp-${createHash('sha256').update(url).digest('hex').slice(0, 24)}`;
  // Empty when the keychain has the grant, which spares asking it about servers that have none.
  const file = path.join(home, 'mcp', 'grants', name);
  return {
    exists: () => existsSync(file),
    async read() {
      try {
        const text = readFileSync(file, 'utf8') || (await (await openKeychain())?.get(name));
        return text ? (JSON.parse(text) as Grant) : undefined;
      } catch {
        return undefined;
      }
    },
    async save(grant) {
      const text = JSON.stringify(grant);
      const isKept = await (await openKeychain())?.set(name, text).then(
        () => true,
        () => false,
      );
      mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      writeFileSafely(file, Buffer.from(isKept ? '' : text), 0o600);
    },
    async delete() {
      if (!existsSync(file)) return;
      rmSync(file);
      await (await openKeychain())?.delete(name);
    },
  };
}
