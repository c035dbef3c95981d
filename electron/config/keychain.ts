import { existsSync } from 'node:fs';
import path from 'node:path';
import { describeError, LatheError } from '../../shared/errors.ts';

/** The operating system's store for secrets. A call that fails or gets no answer throws a `LatheError`. */
export interface Keychain {
  get(this: void, name: string): Promise<string | null>;
  set(this: void, name: string, secret: string): Promise<void>;
  delete(this: void, name: string): Promise<void>;
}

const SERVICE = 'Lathe';
const PROBE_TIMEOUT_MS = 3000;
/** Long enough for a person to answer the system's prompt to unlock. */
const CALL_TIMEOUT_MS = 60_000;

/** Without a session bus, libsecret would try to start one, which is slow and leaves a daemon behind. */
function mayHaveKeychain(): boolean {
  if (process.env.LATHE_KEYCHAIN === 'off') return false;
  if (process.platform !== 'linux') return true;
  const { DBUS_SESSION_BUS_ADDRESS: address, XDG_RUNTIME_DIR: runtime } = process.env;
  // Chromium sets the address to `disabled:` when it finds no bus.
  if (address) return !/^(disabled|autolaunch):/.test(address);
  return runtime !== undefined && existsSync(path.join(runtime, 'bus'));
}

async function awaitAnswer<Value>(call: () => Promise<Value>, timeoutMs = CALL_TIMEOUT_MS): Promise<Value> {
  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new Error('It did not answer.')), timeoutMs);
  });
  try {
    return await Promise.race([call(), silence]);
  } catch (cause) {
    throw new LatheError(`The keychain could not be used. ${describeError(cause)}`, {
      code: 'keychain',
      cause,
    });
  } finally {
    clearTimeout(timer);
  }
}

/** Null when this machine has no keychain that works, or `LATHE_KEYCHAIN` is `off`. */
export async function openKeychain(): Promise<Keychain | null> {
  if (!mayHaveKeychain()) return null;
  try {
    const { default: keytar } = await import('keytar');
    // Looking up a name that is never stored proves that the service answers, and prompts nobody.
    await awaitAnswer(() => keytar.getPassword(SERVICE, 'lathe-probe'), PROBE_TIMEOUT_MS);
    return {
      get: (name) => awaitAnswer(() => keytar.getPassword(SERVICE, name)),
      set: (name, secret) => awaitAnswer(() => keytar.setPassword(SERVICE, name, secret)),
      async delete(name) {
        await awaitAnswer(() => keytar.deletePassword(SERVICE, name));
      },
    };
  } catch {
    return null;
  }
}
