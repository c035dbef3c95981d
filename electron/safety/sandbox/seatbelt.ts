/** The sandbox on macOS. Of the rules in a profile that match, the last one holds. */
import { listPinnedFolders, type Grant, type Limit } from './limits.ts';

export const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

/** The services that ordinary programs need. Launch Services, the keychain and the pasteboard are not among them. */
const SERVICES = [
  'system.opendirectoryd.libinfo',
  'system.opendirectoryd.membership',
  'system.logger',
  'logd',
  'system.notification_center',
  'bsd.dirhelper',
  'FSEvents',
];
const NETWORK_SERVICES = [
  'SystemConfiguration.configd',
  'SystemConfiguration.DNSConfiguration',
  'networkd',
  'trustd.agent',
  'ocspd',
];

const lookUp = (names: string[]): string =>
  `(allow mach-lookup ${names.map((name) => `(global-name "com.apple.${name}")`).join(' ')})`;

const BASE = [
  '(version 1)',
  '(deny default)',
  '(allow process-exec process-fork sysctl-read pseudo-tty ipc-posix-sem ipc-posix-shm user-preference-read file-read*)',
  '(allow signal process-info* (target same-sandbox))',
  '(allow file-write-data file-ioctl (regex #"^/dev/(null|zero|tty|ptmx|dtracehelper|ttys[0-9]+|fd/[0-9]+)$"))',
  lookUp(SERVICES),
];

const NETWORK = [
  '(allow system-socket)',
  '(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))',
  '(allow network-bind network-inbound (local ip))',
  lookUp(NETWORK_SERVICES),
];

const RULES: Record<Limit['access'], (filter: string) => string> = {
  write: (filter) => `(allow file-read* file-write* ${filter})`,
  read: (filter) => `(allow file-read* ${filter}) (deny file-write* ${filter})`,
  reserved: (filter) => `(deny file-write* ${filter})`,
  none: (filter) => `(deny file-read* file-write* ${filter})`,
};

/** Paths are passed as parameters, so no name can change the profile. */
export function launchSeatbelt(limits: readonly Limit[], grant: Grant): string[] {
  const parameters: string[] = [];
  const refer = (file: string): string => `(param "P${parameters.push(file) - 1}")`;
  const profile = [
    ...BASE,
    ...(grant.network ? NETWORK : []),
    ...limits.map((entry) => RULES[entry.access](`(subpath ${refer(entry.path)})`)),
    ...listPinnedFolders(limits).map((folder) => `(deny file-write-unlink (literal ${refer(folder)}))`),
  ];
  return [
    SANDBOX_EXEC,
    '-p',
    profile.join('\n'),
    ...parameters.map((file, index) => `-DP${index}=${file}`),
    '--',
  ];
}
