/** A proposed change to one file. `path` is absolute and real; null means no file. */
export interface FileChange {
  path: string;
  before: Buffer | null;
  after: Buffer | null;
  /** The permission bits of a file that is created, as when one is moved. An existing file keeps its own. */
  mode?: number;
}

export interface ChangeSet {
  files: FileChange[];
  /** Folders to make even though no file goes into them. */
  folders?: string[];
}

/** The disk as it will be once the edits proposed so far in this model reply are applied. */
export interface FileView {
  /** Null when there is no such file. Refuses folders, devices and files over the size limit. */
  read(this: void, path: string): Promise<Buffer | null>;
  /** The edits not yet on disk, by absolute path, for tools that search or index instead of reading. */
  readonly pending: ReadonlyMap<string, Buffer | null>;
  /** Notes that the caller was shown these bytes. An edit is refused if the file has changed since. */
  markSeen(this: void, path: string, bytes: Buffer): void;
  /** False for a path that the user's rules hide. Tools that walk folders leave such paths out. */
  mayRead(this: void, path: string): boolean;
}

/** A git stash that was taken off the list. Its commit outlives that, so undo can list it again. */
export interface DroppedStash {
  folder: string;
  hash: string;
  message: string;
}
