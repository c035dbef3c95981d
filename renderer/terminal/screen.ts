/** Joins one xterm to one of the host's shells. */
import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { WebLinksAddon } from '@xterm/addon-web-links';
import { Terminal, type ILink, type ITheme } from '@xterm/xterm';
import { openFile } from '../editor/files.ts';
import { bridge } from '../host/bridge.ts';
import { host } from '../host/client.ts';
import type { Palette } from '../theme/palettes.ts';
import { followTheme, MONO_FONT } from '../theme/store.ts';
import { attempt } from '../ui/index.ts';
import { IS_MAC, matchesShortcut } from '../ui/keys.ts';

/** `src/cart.py:12`, and Python's `File "src/cart.py", line 12`. */
const FILE_PLACE = /(?<![\w./:@-])([\w./@-]+\.[a-z]\w*)(?::|", line )(\d+)/gi;

function toTheme(palette: Palette, isLight: boolean): ITheme {
  const {
    danger: red,
    success: green,
    warning: yellow,
    accent: blue,
    keyword: magenta,
    type: cyan,
  } = palette;
  return {
    background: palette.sunken,
    foreground: palette.text,
    cursor: palette.text,
    cursorAccent: palette.sunken,
    selectionBackground: `${palette.accent}50`,
    black: isLight ? palette.text : palette['border-strong'],
    white: isLight ? palette.muted : palette.text,
    red,
    green,
    yellow,
    blue,
    magenta,
    cyan,
    brightBlack: palette.muted,
    brightWhite: palette.text,
    brightRed: red,
    brightGreen: green,
    brightYellow: yellow,
    brightBlue: blue,
    brightMagenta: magenta,
    brightCyan: cyan,
  };
}

export async function copySelection(terminal: Terminal): Promise<void> {
  const text = terminal.getSelection();
  terminal.clearSelection();
  if (text) await bridge.writeClipboard(text);
}

export async function pasteClipboard(terminal: Terminal): Promise<void> {
  terminal.paste(await bridge.readClipboard());
}

/** False for a key that the shell must not get. Ctrl+C copies only while something is selected. */
function filterKey(terminal: Terminal, event: KeyboardEvent): boolean {
  if (IS_MAC || event.type !== 'keydown') return true;
  const copies =
    matchesShortcut(event, 'Ctrl+Shift+C') || (matchesShortcut(event, 'Ctrl+C') && terminal.hasSelection());
  if (!copies && !matchesShortcut(event, 'Ctrl+Shift+V')) return true;
  event.preventDefault();
  attempt(copies ? copySelection(terminal) : pasteClipboard(terminal));
  return false;
}

function findFileLinks(terminal: Terminal, y: number): ILink[] {
  const line = terminal.buffer.active.getLine(y - 1)?.translateToString(true) ?? '';
  return [...line.matchAll(FILE_PLACE)].map(({ 0: text, 1: path = '', 2: number, index }) => ({
    text,
    range: { start: { x: index + 1, y }, end: { x: index + text.length, y } },
    activate: () => openFile(path, Number(number)),
  }));
}

/** Draws the backlog and all that follows it, and tells the host what has been drawn. */
function followOutput(terminal: Terminal, terminalId: string): () => void {
  let early: { data: string; number: number }[] | undefined = [];
  // A shell that has just exited refuses these calls, which is no fault.
  const draw = (data: string): void =>
    terminal.write(
      data,
      () =>
        void host.call('terminals/acknowledge', { terminalId, length: data.length }).catch(() => undefined),
    );
  const stop = host.on('terminals/data', ({ terminalId: id, data }, number) => {
    if (id !== terminalId) return;
    if (early) early.push({ data, number });
    else draw(data);
  });
  const stopAwaitingExit = host.on('terminals/exited', ({ terminalId: id, exitCode }) => {
    if (id === terminalId)
      terminal.write(`\r\n\u001B[0;2m[Ended with exit code ${exitCode}]\u001B[0m\u001B[?25l`);
  });
  attempt(
    host.call('terminals/attach', { terminalId }).then(({ backlog, eventNumber }) => {
      // Input is joined after the backlog, or xterm would answer its old queries into the shell.
      terminal.write(backlog, () =>
        terminal.onData((data) => attempt(host.call('terminals/write', { terminalId, data }))),
      );
      for (const { data, number } of early ?? []) if (number > eventNumber) draw(data);
      early = undefined;
    }),
  );
  return () => {
    stop();
    stopAwaitingExit();
  };
}

export function openScreen(element: HTMLElement, terminalId: string): { terminal: Terminal; close(): void } {
  const openLink = (_event: MouseEvent, url: string): void => attempt(bridge.openExternal(url));
  const terminal = new Terminal({
    fontFamily: MONO_FONT,
    fontSize: 12,
    lineHeight: 1.2,
    scrollback: 10_000,
    linkHandler: { activate: openLink },
  });
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  terminal.loadAddon(new WebLinksAddon(openLink));
  terminal.registerLinkProvider({ provideLinks: (y, give) => give(findFileLinks(terminal, y)) });
  terminal.attachCustomKeyEventHandler((event) => filterKey(terminal, event));
  terminal.onResize(({ cols, rows }) =>
    attempt(host.call('terminals/resize', { terminalId, columns: cols, rows })),
  );
  const stopTheme = followTheme((palette, isLight) => (terminal.options.theme = toTheme(palette, isLight)));
  terminal.open(element);
  const refit = (): void => {
    if (element.offsetHeight > 0) fit.fit();
  };
  const observer = new ResizeObserver(refit);
  observer.observe(element);
  refit();
  const stopOutput = followOutput(terminal, terminalId);
  return {
    terminal,
    close() {
      observer.disconnect();
      stopOutput();
      stopTheme();
      terminal.dispose();
    },
  };
}
