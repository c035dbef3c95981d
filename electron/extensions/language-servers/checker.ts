import type { Diagnostic } from '../../../shared/protocol/diagnostics.ts';

/** A running language server, whatever its protocol. Paths are absolute. */
export interface Checker {
  /** From now on it reads `text` for the file, instead of the disk. */
  open(this: void, file: string, text: string): Promise<void>;
  change(this: void, file: string, text: string): Promise<void>;
  close(this: void, file: string): Promise<void>;
  /** These were made, changed or removed on disk. */
  noteChanged(this: void, files: readonly string[]): Promise<void>;
  listErrors(this: void, file: string): Promise<Diagnostic[]>;
}
