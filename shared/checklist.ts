/** The agent's plan, worded the same in every face. */
import type { ChecklistItem } from './transcript.ts';

const MARKS: Record<ChecklistItem['status'], string> = { completed: '✓', in_progress: '▸', pending: '○' };

/** "2 of 4". */
export function countDone(items: readonly ChecklistItem[]): string {
  return `${items.filter(({ status }) => status === 'completed').length} of ${items.length}`;
}

export function writeChecklist(items: readonly ChecklistItem[]): string[] {
  return items.map(({ status, content }) => `${MARKS[status]} ${content}`);
}
