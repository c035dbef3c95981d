import manifest from '../../../package.json' with { type: 'json' };
import type { appCalls } from '../../../shared/protocol/app.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { Client } from '../../../shared/protocol/index.ts';
import type { HostServices } from '../services.ts';

export function appHandlers(host: HostServices, call: Client['call']): Handlers<typeof appCalls> {
  const { startNotices } = host;
  return {
    'app/doctor': async (_params, signal) => (await import('../doctor.ts')).examine(host, call, signal),
    'app/info': () => ({ version: manifest.version, platform: process.platform, notices: startNotices }),
  };
}
