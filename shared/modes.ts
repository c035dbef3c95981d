export const MODES = ['ask', 'review', 'plan', 'yolo'] as const;

export type Mode = (typeof MODES)[number];

export const MODE_LABELS: Record<Mode, { name: string; summary: string }> = {
  ask: { name: 'Ask first', summary: 'Asks before edits and commands' },
  review: { name: 'Review after', summary: 'Edits and sandboxed commands go ahead' },
  plan: { name: 'Plan', summary: 'Changes nothing, and ends in a plan to approve' },
  yolo: { name: 'Yolo', summary: 'Everything in the workspace goes ahead' },
};

const COMMAND_PLACES = {
  inside: 'Run in the sandbox, with the network',
  outside: 'Run outside the sandbox',
  none: 'Run with no sandbox',
  rerun: 'Run again outside the sandbox',
};

/** How an approval words where a command would run. */
export function describeCommandPlace(command: {
  sandbox?: keyof typeof COMMAND_PLACES;
  background?: boolean;
}): string {
  return COMMAND_PLACES[command.sandbox ?? 'none'] + (command.background ? ', in the background' : '');
}

export const VERDICT_LABELS = {
  allow: 'allow',
  ask: 'ask',
  insist: 'always ask',
  plan: 'describe only',
  deny: 'deny',
};
