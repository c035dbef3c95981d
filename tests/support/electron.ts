import { _electron, type ElectronApplication, type Page } from 'playwright';
import { onTestFinished } from 'vitest';
import { installPath } from '../../electron/config/install.ts';
import { bundleRenderer } from '../../scripts/bundle-renderer.mjs';
import { hasDisplay, startVirtualDisplay } from '../../scripts/setup/display.mjs';
import { findElectron } from '../../scripts/setup/electron.mjs';
import { makeFolder } from './folders.ts';

export interface LaunchOptions {
  /** Passed on the command line. */
  folders?: string[];
  /** Added to the test's environment. */
  env?: Record<string, string>;
  /** The `LATHE_HOME` of an earlier launch, to restart with its data. */
  home?: string;
  /** The executable of a packaged app, to run instead of the checkout. */
  packaged?: string;
}

export interface LaunchedApp {
  app: ElectronApplication;
  page: Page;
  home: string;
  /** The uncaught errors and console errors of the page so far. */
  errors: string[];
}

const QUIET_FLAGS = ['--disable-gpu', '--disable-background-networking', '--disable-component-update'];
const CLOSE_TIMEOUT_MS = 15_000;

async function provideDisplay(): Promise<Record<string, string>> {
  if (hasDisplay()) return {};
  const display = await startVirtualDisplay();
  onTestFinished(display.stop);
  return display.env;
}

/** The command that starts the app, for tests that run it without Playwright. */
export async function prepareLaunch({
  folders = [],
  env = {},
  home = makeFolder(),
  packaged,
}: LaunchOptions = {}) {
  const executablePath: string | undefined = packaged ?? findElectron();
  if (!executablePath) throw new Error('Electron is not installed. Run `npm run electron:path` first.');
  await bundleRenderer();
  return {
    executablePath,
    args: [
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ...QUIET_FLAGS,
      ...(packaged ? [] : [installPath()]),
      ...folders,
    ],
    env: {
      ...(process.env as Record<string, string>),
      ...(await provideDisplay()),
      LATHE_HOME: home,
      ...env,
    },
  };
}

/** Starts the real app from inside a test, and closes it when that test ends. */
export async function launchApp(options: LaunchOptions = {}): Promise<LaunchedApp> {
  const command = await prepareLaunch(options);
  const app = await _electron.launch(command);
  const child = app.process();
  onTestFinished(async () => {
    const timer = setTimeout(() => child.kill('SIGKILL'), CLOSE_TIMEOUT_MS);
    await app.close().finally(() => clearTimeout(timer));
  });
  const page = await app.firstWindow();
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.waitForURL('lathe://app/**');
  return { app, page, home: command.env.LATHE_HOME, errors };
}
