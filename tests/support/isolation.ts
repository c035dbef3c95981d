import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';

/** What would lead a test to the user's keys, endpoints, settings, keychain or repository. */
const PERSONAL_VARIABLE =
  /_API_KEY$|^(ANTHROPIC|OPENAI|LLM|OLLAMA|LATHE|CODEAGENT|GIT|GNOME_KEYRING)_|^XDG_(CONFIG_HOME|DATA_HOME|STATE_HOME|RUNTIME_DIR)$|^(AG_PATH|CLAUDE_CONFIG_DIR|ZDOTDIR|SSH_AUTH_SOCK|ELECTRON_RUN_AS_NODE)$/i;

/** Compilers serve as oracles, and look for their toolchains and caches in the home folder. */
const TOOLCHAIN_FOLDERS = { RUSTUP_HOME: '.rustup', CARGO_HOME: '.cargo', XDG_CACHE_HOME: '.cache' };

/** Gives this process, and all that it starts, a home of its own. Returns the function that removes it. */
export function isolateEnvironment() {
  const { env } = process;
  for (const name of Object.keys(env)) if (PERSONAL_VARIABLE.test(name)) delete env[name];
  for (const [name, folder] of Object.entries(TOOLCHAIN_FOLDERS)) env[name] ??= path.join(homedir(), folder);

  const home = realpathSync(mkdtempSync(path.join(tmpdir(), 'lathe-home-')));
  writeFileSync(path.join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
  Object.assign(env, {
    HOME: home,
    USERPROFILE: home,
    LATHE_HOME: path.join(home, 'lathe'),
    LATHE_KEYCHAIN: 'off',
    LATHE_DISCOVERY: 'off',
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    // As from a terminal, so that no login shell is asked for its variables.
    TERM: 'xterm-256color',
  });
  return () => rmSync(home, { recursive: true, force: true, maxRetries: 3 });
}
