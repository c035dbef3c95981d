import type { Client } from '../../shared/protocol/index.ts';
import type { Settings } from '../config/settings.ts';
import { createHost, type Host, type HostOptions } from '../host/host.ts';
import { canAsk } from './ask.ts';
import { reportNotice } from './output.ts';
import { promptForApprovals } from './prompt-approvals.ts';

/** The flags that several commands share. */
export interface SettingFlags {
  yolo?: boolean;
  plan?: boolean;
  reviewAfter?: boolean;
  provider?: string;
  model?: string;
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function toSettings({ yolo, plan, reviewAfter, provider, model }: SettingFlags): Partial<Settings> {
  return { yolo, planMode: plan, reviewAfter, provider, model };
}

/**
 * Runs `work` against the project in `folder`. Ctrl+C aborts `signal`; a second one ends the process.
 * With `showsNotices`, `work` shows the host's notices itself.
 */
export async function withHost<Result>(
  options: HostOptions & { showsNotices?: boolean },
  folder: string | undefined,
  work: (host: Host, signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const host = await createHost(options);
  const { client, close } = host;
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  for (const name of STOP_SIGNALS) process.once(name, abort);
  try {
    (await client.call('app/info', {})).notices.forEach(reportNotice);
    const stopReporting = client.on('app/notice', reportNotice);
    await client.call('workspace/open', { path: folder ?? process.cwd() });
    if (options.showsNotices) stopReporting();
    return await work(host, controller.signal);
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, abort);
    await close();
  }
}

/** `withHost` for a command that asks at the terminal, where there is one. */
export function withProject<Result>(
  flags: SettingFlags,
  work: (client: Client, signal: AbortSignal) => Promise<Result>,
  folder?: string,
): Promise<Result> {
  const options = { flags: toSettings(flags), attended: canAsk() };
  return withHost(options, folder, ({ client }, signal) => {
    promptForApprovals(client, signal);
    return work(client, signal);
  });
}
