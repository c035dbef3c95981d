/**
 * Owns the terminal. What is finished is printed once and left to the terminal's own scrollback, where it can be
 * searched and copied. Only the few live rows under it are redrawn.
 */
import { decodeKeys, type Key } from './keys.ts';
import { serialise, truncate, type Block, type Line } from './lines.ts';

export interface View {
  lines: Line[];
  /** Hidden when absent. */
  cursor?: { row: number; column: number };
}

export interface Screen {
  print(this: void, block: Block): void;
  /** Draws the live rows again, soon. */
  refresh(this: void): void;
  /** Draws the whole visible screen again. */
  repaint(this: void): void;
  clear(this: void): void;
  start(this: void): void;
  /** Leaves the terminal as it was found. */
  stop(this: void): void;
}

interface ScreenSource {
  view(this: void, width: number, height: number): View;
  onKey(this: void, key: Key): void;
}

const CSI = '\u001B[';
const [PASTE_ON, PASTE_OFF] = [`${CSI}?2004h`, `${CSI}?2004l`];
const [SHOW_CURSOR, HIDE_CURSOR] = [`${CSI}?25h`, `${CSI}?25l`];
const [WRAP_ON, WRAP_OFF] = [`${CSI}?7h`, `${CSI}?7l`];
/** The terminal shows a frame only when it is whole. One that cannot, ignores these. */
const [BEGIN_FRAME, END_FRAME] = [`${CSI}?2026h`, `${CSI}?2026l`];
const KEPT_BLOCKS = 300;
const RESIZE_WAIT_MS = 60;

const moveUp = (rows: number): string => (rows > 0 ? `${CSI}${rows}A` : '');

export function createScreen({ view, onKey }: ScreenSource): Screen {
  const { stdin, stdout } = process;
  const isStyled = !process.env.NO_COLOR;
  const feed = decodeKeys(onKey);
  let printed: Block[] = [];
  let waiting: Block[] = [];
  let cursorRow = 0;
  let isRunning = false;
  let frame: NodeJS.Immediate | undefined;
  let resizing: NodeJS.Timeout | undefined;

  // The last column stays empty, since terminals disagree on where the cursor is once it has been written.
  const readWidth = (): number => Math.max(10, (stdout.columns || 80) - 1);
  const readHeight = (): number => Math.max(3, stdout.rows || 24);

  function readView(): View {
    const { lines, cursor } = view(readWidth(), readHeight() - 1);
    // Rows that scrolled off the top could never be erased. The cursor's row is the one to keep.
    const start = Math.max(0, Math.min(lines.length - readHeight(), cursor?.row ?? Infinity));
    return {
      lines: lines.slice(start, start + readHeight()).map((line) => truncate(line, readWidth())),
      cursor: cursor && { ...cursor, row: cursor.row - start },
    };
  }

  function takeWaiting(): Line[] {
    const blocks = waiting;
    waiting = [];
    printed = [...printed, ...blocks].slice(-KEPT_BLOCKS);
    return blocks.flatMap((block) => block(readWidth()));
  }

  function write(origin: string, finished: Line[], { lines, cursor }: View): void {
    const lastRow = Math.max(0, lines.length - 1);
    cursorRow = cursor?.row ?? lastRow;
    const start = `${CSI}2K`;
    const above = finished.map((line) => `${start}${serialise(line, isStyled)}\r\n`).join('');
    // Where the terminal takes a character for wider than we do, wrapping would put the count of rows out.
    const live = start + lines.map((line) => serialise(line, isStyled)).join(`\r\n${start}`);
    const place = cursor ? `${moveUp(lastRow - cursorRow)}${CSI}${cursor.column + 1}G${SHOW_CURSOR}` : '';
    stdout.write(
      `${BEGIN_FRAME}${HIDE_CURSOR}${origin}${above}${WRAP_OFF}${live}${CSI}J${WRAP_ON}${place}${END_FRAME}`,
    );
  }

  function draw(): void {
    frame = undefined;
    if (isRunning && !resizing) write(`\r${moveUp(cursorRow)}`, takeWaiting(), readView());
  }

  function repaint(): void {
    resizing = undefined;
    if (!isRunning) return;
    const live = readView();
    const room = readHeight() - live.lines.length;
    let recent: Line[] = [];
    for (const block of printed.toReversed()) {
      if (recent.length >= room) break;
      recent = [...block(readWidth()), ...recent];
    }
    write(`${CSI}H`, [...recent.slice(Math.max(0, recent.length - room)), ...takeWaiting()], live);
  }

  /** Terminals rewrap old rows each in its own way, so after a resize nothing on the screen can be relied on. */
  function onResize(): void {
    clearTimeout(resizing);
    resizing = setTimeout(repaint, RESIZE_WAIT_MS);
  }

  const refresh = (): void => void (frame ??= setImmediate(draw));

  function stop(): void {
    if (!isRunning) return;
    isRunning = false;
    process.off('exit', stop);
    stdout.off('resize', onResize);
    stdin.off('data', feed).pause();
    write(`\r${moveUp(cursorRow)}`, takeWaiting(), { lines: [] });
    stdout.write(PASTE_OFF + SHOW_CURSOR);
    stdin.setRawMode(false);
  }

  return {
    refresh,
    repaint,
    stop,
    print(block) {
      waiting.push(block);
      refresh();
    },
    clear() {
      [printed, waiting] = [[], []];
      repaint();
    },
    start() {
      isRunning = true;
      process.on('exit', stop);
      stdout.on('resize', onResize).write(PASTE_ON);
      stdin.setRawMode(true).setEncoding('utf8').on('data', feed).resume();
      refresh();
    },
  };
}
