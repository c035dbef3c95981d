import path from 'node:path';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { terminalCalls } from '../../../shared/protocol/terminals.ts';
import { resolveUserFolder } from '../../config/home.ts';
import type { HostServices } from '../services.ts';

export function terminalHandlers(host: HostServices): Handlers<typeof terminalCalls> {
  const { events, terminals } = host;

  return {
    'terminals/list': terminals.list,
    'terminals/create'({ cwd = '.', ...size }) {
      const base = host.currentProject()?.workspace.root ?? resolveUserFolder(host.env);
      return terminals.create(path.resolve(base, cwd), size);
    },
    'terminals/attach'({ terminalId }) {
      // Attaching sends what was waiting, so the number is read after it.
      const backlog = terminals.attach(terminalId);
      return { backlog, eventNumber: events.number };
    },
    'terminals/write': ({ terminalId, data }) => terminals.write(terminalId, data),
    'terminals/resize': ({ terminalId, ...size }) => terminals.resize(terminalId, size),
    'terminals/acknowledge': ({ terminalId, length }) => terminals.acknowledge(terminalId, length),
    'terminals/close': ({ terminalId }) => terminals.close(terminalId),
  };
}
