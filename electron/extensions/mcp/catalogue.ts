/** What a server offered when it last ran, kept so that a search for tools need not start it. */
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { writeFileSafely } from '../../files/write.ts';

const FRESH_MS = 24 * 60 * 60_000;

const catalogueSchema = z.object({
  tools: z.array(
    z.object({
      name: z.string(),
      description: z.string(),
      inputSchema: z.record(z.string(), z.unknown()),
      isReadOnly: z.boolean(),
    }),
  ),
  hasResources: z.boolean(),
});
export type Catalogue = z.output<typeof catalogueSchema>;

function locate(home: string, key: string): string {
  return path.join(
    home,
    'mcp',
    'tools',
    `${createHash('sha256').update(key).digest('hex').slice(0, 24)}.json`,
  );
}

export function recallCatalogue(home: string, key: string): Catalogue | undefined {
  try {
    const file = locate(home, key);
    if (Date.now() - statSync(file).mtimeMs > FRESH_MS) return undefined;
    return catalogueSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}

export function keepCatalogue(home: string, key: string, catalogue: Catalogue): void {
  try {
    const file = locate(home, key);
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    writeFileSafely(file, Buffer.from(JSON.stringify(catalogue)), 0o600);
  } catch {
    // Without it, the next search starts the server.
  }
}
