/** Edits to several files, which remember where each piece of the old text ends up. */
import type { ProjectView } from '../index/project-view.ts';
import type { TextEdit } from '../languages/refactor-rules.ts';

export interface Span {
  start: number;
  end: number;
}

export interface Place {
  file: string;
  offset: number;
}

/** New text, or a span of the origin's text with the edits made inside it. */
export type Piece = string | Span;

interface Edit extends Span {
  pieces: Piece[];
  /** The new text stands for the old, as a new name does. */
  keepsPlace?: boolean;
}

interface Trace extends Span {
  to: Place;
}

export interface Rendered {
  /** Null for a file that is removed. */
  texts: Map<string, string | null>;
  /** Undefined for text that was removed. */
  follow(this: void, place: Place): Place | undefined;
}

export const covers = ({ start, end }: Span, offset: number): boolean => start <= offset && offset < end;

/** Stands for the file in edits to the text that leaves it. */
const CARRIED = '';

export class Draft {
  readonly #project: ProjectView;
  readonly #edits = new Map<string, Edit[]>();
  readonly #newPaths = new Map<string, string>();
  readonly #origin: string;
  readonly #carried: Span[];

  /** `carried` are the spans of `origin` that are to be put elsewhere. */
  constructor(project: ProjectView, origin = '', carried: Span[] = []) {
    this.#project = project;
    this.#origin = origin;
    this.#carried = carried;
  }

  isCarried(file: string, offset: number): boolean {
    return file === this.#origin && this.#carried.some((span) => covers(span, offset));
  }

  /** Changes code wherever it ends up. The same edit twice is made once. */
  edit(file: string, { start, end, text }: TextEdit, keepsPlace = false): void {
    const key = this.isCarried(file, start) ? CARRIED : file;
    const isMade = this.#edits
      .get(key)
      ?.some((other) => other.start === start && other.end === end && other.pieces[0] === text);
    if (!isMade) this.#add(key, { start, end, pieces: [text], keepsPlace });
  }

  /** Changes the file itself, even where code leaves it. */
  put(file: string, { start, end }: Span, ...pieces: Piece[]): void {
    this.#add(file, { start, end, pieces });
  }

  moveFile(from: string, to: string): void {
    this.#newPaths.set(from, to);
    if (!this.#edits.has(from)) this.#edits.set(from, []);
  }

  #add(key: string, edit: Edit): void {
    if (!this.#edits.get(key)?.push(edit)) this.#edits.set(key, [edit]);
  }

  render(): Rendered {
    const texts = new Map<string, string | null>();
    const traces = new Map<string, Trace[]>([...this.#edits.keys(), this.#origin].map((file) => [file, []]));
    for (const edits of this.#edits.values()) edits.sort((a, b) => a.start - b.start || a.end - b.end);
    for (const name of this.#edits.keys()) {
      if (name === CARRIED) continue;
      const file = this.#newPaths.get(name) ?? name;
      let output = '';
      const write = (key: string, span: Span): void => {
        const from = key === CARRIED ? this.#origin : key;
        const text = this.#project.text(from) ?? '';
        let at = span.start;
        const trace = (start: number, end: number): unknown =>
          traces.get(from)?.push({ start, end, to: { file, offset: output.length } });
        const copy = (end: number): void => {
          trace(at, end);
          output += text.slice(at, end);
        };
        for (const edit of this.#edits.get(key) ?? []) {
          if (edit.start < span.start || edit.end > span.end) continue;
          // Removals may overlap, and text may be put where some was removed.
          if (edit.start > at) copy(edit.start);
          if (edit.keepsPlace) trace(edit.start, edit.start + 1);
          for (const piece of edit.pieces) {
            if (typeof piece === 'string') output += piece;
            else write(CARRIED, piece);
          }
          at = Math.max(at, edit.end);
        }
        copy(span.end);
      };
      write(name, { start: 0, end: this.#project.text(name)?.length ?? 0 });
      texts.set(name, null).set(file, output);
    }
    const follow = (place: Place): Place | undefined => {
      if (!texts.has(place.file)) return place;
      const trace = traces.get(place.file)?.find((each) => covers(each, place.offset));
      return trace && { file: trace.to.file, offset: trace.to.offset + place.offset - trace.start };
    };
    return { texts, follow };
  }
}
