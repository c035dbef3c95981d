/** A failure that was foreseen. Its message names the cause and, where there is one, the way out. */
export class LatheError extends Error {
  /** A stable word for code to branch on, such as `stale` or `no-key`. */
  readonly code: string;

  constructor(message: string, options: { code?: string; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.name = 'LatheError';
    this.code = options.code ?? 'failed';
  }
}

const DISK_FULL = 'The disk is full. Free some space and try again';

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: 'No such file or folder',
  EACCES: 'Permission denied',
  EPERM: 'The system does not permit this',
  EISDIR: 'This is a folder, not a file',
  ENOTDIR: 'Part of the path is a file, not a folder',
  ELOOP: 'The links in this path form a loop',
  ENAMETOOLONG: 'The name is too long',
  EROFS: 'The file system is read-only',
  EDQUOT: 'The disk quota is used up. Free some space and try again',
  ENOSPC: DISK_FULL,
  SQLITE_FULL: DISK_FULL,
};

export function errorCode(error: unknown): string | undefined {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  return typeof code === 'string' ? code : undefined;
}

/** Words any thrown value for a person or a model. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const cause = error instanceof LatheError ? undefined : SYSTEM_CAUSES[errorCode(error) ?? ''];
  if (!cause) return error.message;
  return 'path' in error && typeof error.path === 'string' ? `${cause}: ${error.path}` : `${cause}.`;
}
