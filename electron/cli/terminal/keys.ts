/** Turns what a terminal sends into keys and pastes. */

/** `name` is `text`, `paste`, or a key with its modifiers, such as `ctrl+c` and `shift+tab`. */
export interface Key {
  name: string;
  text: string;
}

const ESCAPE = '\u001B';
const PASTE_START = `${ESCAPE}[200~`;
const PASTE_END = `${ESCAPE}[201~`;
/** A lone Escape and the start of a sequence differ only in what follows. */
const ESCAPE_WAIT_MS = 50;
/** A paste whose end never comes must not swallow the keyboard. */
const PASTE_WAIT_MS = 2000;

const CONTROLS: Record<string, string> = {
  '\r': 'enter',
  '\t': 'tab',
  '\u007F': 'backspace',
  '\b': 'backspace',
  [ESCAPE]: 'escape',
};
const FINALS: Record<string, string> = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  H: 'home',
  F: 'end',
  Z: 'shift+tab',
};
const NUMBERED: Record<string, string> = {
  1: 'home',
  3: 'delete',
  4: 'end',
  7: 'home',
  8: 'end',
  13: 'enter',
};
const MODIFIERS: Record<string, string> = { 2: 'shift+', 3: 'alt+', 5: 'ctrl+' };

function nameCharacter(character: string): string {
  const code = character.charCodeAt(0);
  return CONTROLS[character] ?? (code < 32 ? `ctrl+${String.fromCharCode(code + 96)}` : character);
}

function nameSequence(parameters: string, final: string): string {
  const [first = '', modifier = '', third] = parameters.split(';');
  const base = final === '~' || final === 'u' ? NUMBERED[third ?? first] : FINALS[final];
  return base ? (MODIFIERS[modifier] ?? '') + base : 'unknown';
}

const toPaste = (text: string): Key => ({ name: 'paste', text: text.replace(/\r\n?/g, '\n') });

/** The first key of `input` and its length, or undefined when more must come first. */
function readKey(input: string, isFinal: boolean): [Key, number] | undefined {
  const named = (name: string, length: number): [Key, number] => [{ name, text: '' }, length];
  if (input.startsWith(PASTE_START)) {
    const end = input.indexOf(PASTE_END);
    if (end >= 0) return [toPaste(input.slice(PASTE_START.length, end)), end + PASTE_END.length];
    return isFinal ? [toPaste(input.slice(PASTE_START.length)), input.length] : undefined;
  }
  if (!input.startsWith(ESCAPE)) {
    const text = /^\P{Cc}+/u.exec(input)?.[0];
    return text ? [{ name: 'text', text }, text.length] : named(nameCharacter(input.charAt(0)), 1);
  }
  const rest = input.slice(1);
  const [sequence, parameters = '', final = ''] = /^[[O]([0-?]*)[ -/]*([@-~])/.exec(rest) ?? [];
  if (sequence) return named(nameSequence(parameters, final), sequence.length + 1);
  if (/^([[O][0-?]*)?$/.test(rest) && !isFinal) return undefined;
  if (rest === '' || rest.startsWith(ESCAPE)) return named('escape', 1);
  return named(`alt+${nameCharacter(rest.charAt(0))}`, 2);
}

/** Returns the function to feed input to. A sequence or a paste may be split across any number of reads. */
export function decodeKeys(onKey: (key: Key) => void): (input: string) => void {
  let held = '';
  let timer: NodeJS.Timeout | undefined;
  function drain(isFinal: boolean): void {
    while (held !== '') {
      const read = readKey(held, isFinal);
      if (!read) {
        timer = setTimeout(
          drain,
          held.startsWith(PASTE_START) ? PASTE_WAIT_MS : ESCAPE_WAIT_MS,
          true,
        ).unref();
        return;
      }
      held = held.slice(read[1]);
      onKey(read[0]);
    }
  }
  return (input) => {
    clearTimeout(timer);
    held += input;
    drain(false);
  };
}
