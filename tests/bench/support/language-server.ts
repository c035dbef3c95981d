import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';

/** Just enough of a client to ask a language server about a folder. */
export async function startLanguageServer(
  [program, ...args]: string[],
  root: string,
  initializationOptions: object,
) {
  const child = spawn(program!, args, { cwd: root, stdio: ['pipe', 'pipe', 'ignore'] });
  const waiting = new Map<number, (result: unknown) => void>();
  const running = new Set<string>();
  let lastActive = Date.now();
  let received = Buffer.alloc(0);
  let lastId = 0;

  function send(message: object) {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }
  function receive({ id, method, params, result }) {
    if (!method) return waiting.get(id)?.(result);
    if (id !== undefined) send({ id, result: params?.items?.map(() => null) ?? null });
    if (method !== '$/progress') return;
    lastActive = Date.now();
    if (params.value.kind === 'end') running.delete(params.token);
    else running.add(params.token);
  }
  child.stdout.on('data', (chunk) => {
    received = Buffer.concat([received, chunk]);
    for (
      let header;
      (header = /Content-Length: (\d+)[^]*?\r\n\r\n/.exec(received.toString('latin1', 0, 200)));
    ) {
      const start = header.index + header[0].length;
      const end = start + Number(header[1]);
      if (received.length < end) return;
      receive(JSON.parse(received.toString('utf8', start, end)));
      received = received.subarray(end);
    }
  });
  const request = (method: string, params: object) =>
    new Promise((resolve) => {
      waiting.set(++lastId, resolve);
      send({ id: lastId, method, params });
    });
  const notify = (method: string, params: object) => send({ method, params });

  const uri = pathToFileURL(root).href;
  const capabilities = { window: { workDoneProgress: true } };
  await request('initialize', {
    processId: process.pid,
    rootUri: uri,
    workspaceFolders: [{ uri, name: 'corpus' }],
    capabilities,
    initializationOptions,
  });
  notify('initialized', {});
  // No message says that a server has loaded a project, but it stops reporting progress.
  lastActive = Date.now();
  while (running.size > 0 || Date.now() - lastActive < 4000)
    await new Promise((resolve) => setTimeout(resolve, 500));
  return { request, notify, stop: () => child.kill() };
}
