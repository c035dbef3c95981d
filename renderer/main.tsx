import './theme/base.css';
import './ui/ui.css';
import { createRoot } from 'react-dom/client';
import { startChat } from './chat/store.ts';
import { startFiles } from './editor/files.ts';
import { host } from './host/client.ts';
import { startProviders } from './providers/store.ts';
import { startApprovals } from './review/approvals.ts';
import { startChanges } from './review/changes.ts';
import { startAttention } from './sessions/attention.ts';
import { startSessions } from './sessions/store.ts';
import { App } from './shell/app.tsx';
import { startCaretRest } from './shell/caret.ts';
import { startCommands } from './shell/commands.ts';
import { startTabs } from './shell/tabs.ts';
import { startTheme } from './theme/store.ts';
import { attempt, toast } from './ui/index.ts';
import { startWorkspace } from './workspace/store.ts';
import { startTree } from './workspace/tree-store.ts';
import type { AppNotice } from '../shared/protocol/app.ts';

function showNotice({ level, text }: AppNotice): void {
  toast(text, { tone: ({ info: 'accent', warning: 'warning', error: 'danger' } as const)[level] });
}

startTheme();
startCaretRest();
startCommands();
startTabs();
startFiles();
startTree();
startSessions();
startChat();
startAttention();
startApprovals();
startChanges();
startProviders();
startWorkspace();
host.on('app/notice', showNotice);
attempt(host.call('app/info', {}).then(({ notices }) => notices.forEach(showNotice)));

const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
