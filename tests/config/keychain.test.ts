import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { makeFolder } from '../support/folders.ts';
import { buildProgram } from '../support/processes.ts';

/** A bus that starts no services, so the only keyring on it is one that the test starts. */
const BUS = `<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

const WITH_KEYRING = `
  printf password | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null 2>&1 &
  keyring=$!
  trap 'kill -KILL $keyring' EXIT
  until dbus-send --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets/aliases/default \
    org.freedesktop.DBus.Properties.Get string:org.freedesktop.Secret.Collection string:Locked >/dev/null 2>&1
  do kill -0 $keyring || exit 1; sleep 0.1; done`;

/** Runs `script` on a private bus. There, `lathe METHOD NAME [SECRET]` calls the keychain in a new process. */
async function runOnPrivateBus(script: string) {
  const program = await buildProgram(`
    import { openKeychain } from './electron/config/keychain.ts';
    const [method, ...args] = process.argv.slice(2);
    const keychain = await openKeychain();
    console.log(keychain ? await keychain[method](...args) : 'no keychain');`);
  const home = makeFolder({ 'bus.conf': BUS });
  const { stdout } = await promisify(execFile)(
    'dbus-run-session',
    ['--config-file=bus.conf', '--', 'sh', '-c', `lathe() { "$NODE" "$PROGRAM" "$@"; }\n${script}`],
    {
      cwd: home,
      env: {
        PATH: process.env.PATH,
        HOME: home,
        XDG_RUNTIME_DIR: home,
        NODE: process.execPath,
        PROGRAM: program,
      },
      timeout: 50_000,
    },
  );
  return { home, lines: stdout.trim().split('\n') };
}

describe.runIf(process.platform === 'linux')('with the Secret Service', () => {
  test('a secret outlives the process, is not on disk in the clear, and can be deleted', async () => {
    const { home, lines } = await runOnPrivateBus(`${WITH_KEYRING}
      lathe get groq; lathe set groq first; lathe set groq sëcond; lathe set mistral marker-secret
      lathe get groq; lathe delete groq; lathe get groq`);
    expect(lines.filter((line) => line !== 'undefined')).toEqual(['null', 'sëcond', 'null']);
    const folder = path.join(home, '.local/share/keyrings');
    const stored = readdirSync(folder).map((name) => readFileSync(path.join(folder, name), 'latin1'));
    expect(stored.join()).toContain('GnomeKeyring');
    expect(stored.join()).not.toContain('marker-secret');
  });

  test('there is no keychain without a keyring, without a bus, or when it is switched off', async () => {
    const { lines } = await runOnPrivateBus(`lathe get groq
      (unset DBUS_SESSION_BUS_ADDRESS; lathe get groq)
      (export DBUS_SESSION_BUS_ADDRESS=unix:path=$HOME/gone; lathe get groq)
      ${WITH_KEYRING}
      (export LATHE_KEYCHAIN=off; lathe get groq)`);
    expect(lines).toEqual(Array(4).fill('no keychain'));
  });
});
