/** What a checkpoint knows of the disk. */

export interface Entry {
  name: string;
  /** With the kind of file, as `lstat` gives it. */
  mode: number;
  size: number;
  /** The times and the inode in one number. While it stays, so does the content. */
  stamp: number;
  /** The inode and its time of birth in one number, which a rename leaves as it is. */
  identity?: number;
  /** A file's hash or a link's target. Absent for a folder, and for a file that was not kept. */
  content?: string;
  ignored?: true;
  /** Changed so lately that another write could leave the stamp as it is. It is read again next time. */
  racy?: true;
}

export interface Listing {
  stamp: number;
  racy?: true;
  /** Absent for a folder that is not looked into. */
  entries?: Entry[];
  /** Of a root: every change under it before this time has been seen. */
  seenUpTo?: number;
}

/** By the absolute path of each folder. Snapshots share the listings that did not change between them. */
export type Snapshot = Map<string, Listing>;

const KIND_BITS = 0o170000;

export const isFolder = ({ mode }: Entry): boolean => (mode & KIND_BITS) === 0o040000;
export const isFile = ({ mode }: Entry): boolean => (mode & KIND_BITS) === 0o100000;
export const isLink = ({ mode }: Entry): boolean => (mode & KIND_BITS) === 0o120000;
export const permissionsOf = ({ mode }: { mode: number }): number => mode & 0o7777;

export const indexByName = (entries: Entry[] = []): Map<string, Entry> =>
  new Map(entries.map((entry) => [entry.name, entry]));

/** File systems keep times to a few milliseconds, or to a second or two where they show no fraction. */
export const marginOf = (time: number): number => (time % 1000 === 0 ? 2500 : 30);
