import { LatheError } from '../../shared/errors.ts';
import type { Client } from '../../shared/protocol/index.ts';
import type { TrustItem } from '../../shared/protocol/safety.ts';
import { limitRows } from '../../shared/text.ts';
import { askYes } from './ask.ts';
import { print, report } from './output.ts';

const MAX_SHOWN_FILES = 20;

export async function warnOfUntrusted(client: Client): Promise<void> {
  const { items } = await client.call('trust/status', {});
  const kinds = items
    .filter((item) => item.state !== 'trusted' && !item.fault && item.kind !== 'security')
    .map((item) => item.kind);
  if (kinds.length > 0)
    report(
      `Not trusted, so ignored: this project's ${kinds.join(', ')}. \`lathe trust\` shows them.`,
      'yellow',
    );
}

export function describeTrustItem({ title, state, effects, files, fault }: TrustItem): string[] {
  return [
    `${title} (${state})`,
    ...limitRows(files, MAX_SHOWN_FILES).map((line) => `  ${line}`),
    ...(fault ? [fault] : effects).map((line) => `    ${line.replaceAll('\n', '\n      ')}`),
  ];
}

export async function reviewTrust(client: Client, isConfirmed: boolean, signal: AbortSignal): Promise<void> {
  const { root, items, digest } = await client.call('trust/status', {});
  items.flatMap(describeTrustItem).forEach(print);
  if (items.length === 0) print('This project has no settings that need trust.');
  const isWaiting = items.some((item) => item.state !== 'trusted');
  if (isWaiting && !isConfirmed && !(await askYes(`Trust these in ${root}?`, signal)))
    throw new LatheError('Nothing was trusted. Answer y in a terminal, or pass --yes.');
  await client.call('trust/grant', { digest });
  const faults = items.flatMap((item) => item.fault ?? []);
  if (faults.length > 0) throw new LatheError(`The rest is trusted, but not this: ${faults.join(' ')}`);
  print(`Trusted: ${root}`);
}
