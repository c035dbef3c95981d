// What a checkpoint adds to a command in a project of 20,000 files, beside the same command in an empty one.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createHost } from '../../electron/host/host.ts';
import { compare, measure } from './support/measure.ts';

const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'lathe-bench-')));
const hosts = [];

async function open(name: string, fileCount: number) {
  const root = path.join(folder, name);
  mkdirSync(root);
  for (let index = 0; index < fileCount; index++) {
    const parent = path.join(root, `package-${index % 40}`, `module-${index % 1000}`);
    mkdirSync(parent, { recursive: true });
    writeFileSync(path.join(parent, `file-${index}.js`), `export const value = ${index};\n`.repeat(100));
  }
  const host = await createHost({ home: path.join(folder, `${name}-home`), flags: { yolo: true } });
  hosts.push(host);
  await host.client.call('workspace/open', { path: root });
  return async () => {
    const { metadata } = await host.client.call('tools/call', {
      name: 'execute_command',
      input: { command: 'echo x >> log.txt' },
    });
    if (!metadata.change_id) throw new Error(JSON.stringify(metadata));
  };
}

try {
  const [empty, large] = [await open('empty', 0), await open('large', 20_000)];
  console.log(`The first command takes ${(await measure(large)).wallMs.toFixed(0)} ms.`);
  const times = await compare({ empty, '20,000 files': large }, 15);
  console.log(
    `A later one takes ${(times['20,000 files'].wallMs - times.empty.wallMs).toFixed(0)} ms more than in an empty project.`,
  );
} finally {
  await Promise.all(hosts.map((host) => host.close()));
  rmSync(folder, { recursive: true, force: true });
}
