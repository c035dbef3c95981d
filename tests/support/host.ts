import { readFileSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { createHost, type HostOptions } from '../../electron/host/host.ts';
import type { Client, EventName, Events } from '../../shared/protocol/index.ts';
import { startAnthropic, type Script } from './anthropic.ts';
import { makeFolder, type FileTree } from './folders.ts';

export function nextEvent<Name extends EventName>(
  client: Client,
  name: Name,
  accept = (_payload: Events[Name]) => true,
) {
  return new Promise<Events[Name]>((resolve) => {
    const stop = client.on(name, (payload) => {
      if (!accept(payload)) return;
      stop();
      resolve(payload);
    });
  });
}

export interface ProjectOptions extends HostOptions {
  /** An existing folder to open instead of a new one. */
  root?: string;
}

/** A real host with its own home, open on a real folder. */
export async function openProject(files: FileTree = {}, options: ProjectOptions = {}) {
  const root = options.root ?? makeFolder(files);
  const home = options.home ?? makeFolder();
  const host = await createHost({ ...options, home, env: { ...process.env, ...options.env } });
  onTestFinished(host.close);
  const { client } = host;
  await client.call('workspace/open', { path: root });
  return {
    root,
    home,
    host,
    client,
    read: (name: string) => readFileSync(path.join(root, name), 'utf8'),
    callTool: (name: string, input = {}) => client.call('tools/call', { name, input }),
    /** Answers every approval with what `decide` returns, and collects the requests. */
    answerApprovals(decide = (_request) => ({ verdict: 'apply' })) {
      const requests = [];
      client.on('approvals/requested', (request) => {
        requests.push(request);
        void Promise.resolve(decide(request)).then((decision) =>
          client.call('approvals/decide', { id: request.id, decision }),
        );
      });
      return requests;
    },
  };
}

/** `openProject` with a session whose model follows `script`. */
export async function openSession(files: FileTree, script: Script, options: ProjectOptions = {}) {
  const model = await startAnthropic(script);
  const project = await openProject(files, { ...options, env: { ...model.env, ...options.env } });
  const { client } = project;
  const { id: sessionId } = await client.call('sessions/create', {});
  return {
    ...project,
    model,
    sessionId,
    /** Runs one turn and resolves to its outcome. */
    async ask(text = 'Go') {
      const ended = nextEvent(client, 'sessions/turn-ended', (event) => event.sessionId === sessionId);
      await client.call('sessions/send', { sessionId, text });
      return (await ended).outcome;
    },
    messages: async () =>
      (await client.call('sessions/open', { sessionId })).entries.map((entry) => entry.message),
  };
}

export async function trustProject(client: Client) {
  await client.call('trust/grant', { digest: (await client.call('trust/status', {})).digest });
}
