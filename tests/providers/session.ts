import { startChatServer, type ChatScript } from '../support/chat-server.ts';
import type { FileTree } from '../support/folders.ts';
import { nextEvent, openProject, type ProjectOptions } from '../support/host.ts';

/** A session on a real host whose only key and address are those of a stand-in for `provider`. */
export async function openChat(
  provider: string,
  script: ChatScript,
  files: FileTree = {},
  options: ProjectOptions = {},
) {
  const model = await startChatServer(provider, script);
  const project = await openProject(files, { ...options, env: { ...model.env, ...options.env } });
  const { client } = project;
  const { id: sessionId } = await client.call('sessions/create', {});
  const messages = async () =>
    (await client.call('sessions/open', { sessionId })).entries.map((entry) => entry.message);
  return {
    ...project,
    model,
    sessionId,
    messages,
    notices: async () =>
      (await messages()).flatMap((message) => (message.role === 'notice' ? message.text : [])),
    async ask(text = 'Go') {
      const ended = nextEvent(client, 'sessions/turn-ended');
      await client.call('sessions/send', { sessionId, text });
      return (await ended).outcome;
    },
  };
}

export const read = (name: string): [string, object] => ['read_file', { file_path: name }];
