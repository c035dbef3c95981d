import type { Client } from '../../../shared/protocol/index.ts';
import type { Chat } from './chat.ts';
import type { Block, Style } from './lines.ts';
import type { Questions } from './questions.ts';
import type { Screen } from './screen.ts';

/** What commands and approvals work with. */
export interface TerminalContext {
  client: Client;
  screen: Screen;
  questions: Questions;
  chat: Chat;
  /** Prints a paragraph of Lathe's own. */
  say(this: void, text: string, ...styles: Style[]): void;
  /** Prints it after an empty row. */
  show(this: void, block: Block): void;
  quit(this: void): void;
}
