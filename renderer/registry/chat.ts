import { ChecklistChip } from '../agent/checklist.tsx';
import { SubagentChanges } from '../agent/subagent.tsx';
import { startNewSession } from '../chat/store.ts';
import { chooseModel, ModelControl } from '../providers/model-control.tsx';
import { compactSession, showUsage } from '../providers/usage-meter.tsx';
import { undoLastChange } from '../review/changes.ts';
import { ModeControl, startPlanning } from '../safety/modes.tsx';
import { RewindButton, showRewind } from '../review/rewind.tsx';
import { MergeButton, startWorktreeSession } from '../sessions/worktrees.tsx';
import type { SessionControl, SlashCommand, ToolCard } from './types.ts';

/** Under the text of the composer. */
export const COMPOSER_CONTROLS: readonly SessionControl[] = [
  { id: 'mode', component: ModeControl },
  { id: 'model', component: ModelControl },
];

/** Beside the session's title. */
export const CHAT_HEADER_CONTROLS: readonly SessionControl[] = [
  { id: 'checklist', component: ChecklistChip },
  { id: 'merge', component: MergeButton },
  { id: 'rewind', component: RewindButton },
];

export const SLASH_COMMANDS: readonly SlashCommand[] = [
  { name: 'new', description: 'Start a new session', run: startNewSession },
  { name: 'worktree', description: 'Start a new session in its own git worktree', run: startWorktreeSession },
  { name: 'compact', description: 'Summarise the earlier messages to make room', run: compactSession },
  { name: 'model', description: 'Switch model', run: chooseModel },
  { name: 'status', description: 'Show context, tokens and cost', run: showUsage },
  {
    name: 'rewind',
    description: 'Go back to before an earlier message',
    run: (_argument, sessionId) => showRewind(sessionId),
  },
  { name: 'undo', description: 'Take back the last change', run: undoLastChange },
  { name: 'plan', description: 'Plan first, and change nothing until you approve', run: startPlanning },
];

/** By the name of a tool: what is shown under its row. */
export const TOOL_CARDS: Readonly<Record<string, ToolCard>> = { task: SubagentChanges };
