import { spawn } from 'node:child_process';

export const hasDisplay = () =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** Starts Xvfb on a free display. `env` points a program at it. */
export function startVirtualDisplay() {
  const flags = ['-displayfd', '3', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'];
  const server = spawn('Xvfb', flags, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  const stop = () => {
    process.off('exit', stop);
    server.kill();
  };
  process.on('exit', stop);
  return new Promise((resolve, reject) => {
    const refuse = () => reject(new Error('Xvfb did not start. Is the xvfb package installed?'));
    server.on('error', refuse).on('exit', refuse);
    server.stdio[3].once('data', (number) => {
      const env = { DISPLAY: `:${String(number).trim()}`, WAYLAND_DISPLAY: '', XDG_SESSION_TYPE: 'x11' };
      resolve({ env, stop });
    });
  });
}
