import manifest from '../../../package.json' with { type: 'json' };
import type { appCalls } from '../../../shared/protocol/app.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { HostServices } from '../services.ts';

export function appHandlers({ startNotices }: HostServices): Handlers<typeof appCalls> {
  return {
    'app/info': () => ({ version: manifest.version, platform: process.platform, notices: startNotices }),
  };
}
