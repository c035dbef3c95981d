/** Shortcuts are written in Electron's accelerator syntax, such as `CmdOrCtrl+Shift+F`. */
export const IS_MAC = navigator.userAgent.includes('Macintosh');

type Keystroke = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>;

const SYMBOLS: Record<string, string> = IS_MAC
  ? { CmdOrCtrl: '⌘', Ctrl: '⌃', Shift: '⇧', Alt: '⌥', Enter: '↵' }
  : { CmdOrCtrl: 'Ctrl', Enter: '↵' };

export function formatShortcut(shortcut: string): string {
  return shortcut
    .split('+')
    .map((part) => SYMBOLS[part] ?? part)
    .join(IS_MAC ? '' : ' ');
}

/** Where the layout gives no Latin letter, or Shift changes the character, the key's position counts. */
function nameKey({ key, code }: Keystroke): string {
  if (code === 'Backquote') return '`';
  return code.startsWith('Key') && !/^[ -~]$/.test(key) ? code.slice(3) : key;
}

export function matchesShortcut(event: Keystroke, shortcut: string): boolean {
  const parts = shortcut.replace('CmdOrCtrl', IS_MAC ? 'Cmd' : 'Ctrl').split('+');
  return (
    nameKey(event).toLowerCase() === parts.at(-1)?.toLowerCase() &&
    event.ctrlKey === parts.includes('Ctrl') &&
    event.metaKey === parts.includes('Cmd') &&
    event.shiftKey === parts.includes('Shift') &&
    event.altKey === parts.includes('Alt')
  );
}

/** The row that a key moves to in a list of `count`, or undefined for a key that does not move. */
export function moveInList(key: string, index: number, count: number): number | undefined {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[key];
  return step === undefined ? undefined : Math.max(0, Math.min(count - 1, index + step));
}
