import { DiagnosticsStatus } from '../diagnostics/status.tsx';
import { FileStatus } from '../editor/file-status.tsx';
import { IndexStatus } from '../intel/index-status.tsx';
import { SettingsStatus } from '../settings/settings-status.tsx';
import { TerminalStatus } from '../terminal/terminal-status.tsx';
import { ConnectionStatus } from '../host/connection-status.tsx';
import { UsageMeter } from '../providers/usage-meter.tsx';
import { BranchStatus } from '../workspace/branch-status.tsx';
import { SandboxStatusItem } from '../safety/sandbox-status.tsx';
import type { StatusBarItem } from './types.ts';

export const STATUS_ITEMS: readonly StatusBarItem[] = [
  { id: 'connection', side: 'left', component: ConnectionStatus },
  { id: 'branch', side: 'left', component: BranchStatus },
  { id: 'sandbox', side: 'left', component: SandboxStatusItem },
  { id: 'terminal', side: 'left', component: TerminalStatus },
  { id: 'index', side: 'left', component: IndexStatus },
  { id: 'diagnostics', side: 'right', component: DiagnosticsStatus },
  { id: 'file', side: 'right', component: FileStatus },
  { id: 'usage', side: 'right', component: UsageMeter },
  { id: 'settings', side: 'right', component: SettingsStatus },
];
