/** The text of open files. One without edits follows the disk; one with edits is never overwritten. */
import { errorCode } from '../../shared/errors.ts';
import type { OpenedFile } from '../../shared/protocol/files.ts';
import { host } from '../host/client.ts';
import { isWithin } from '../workspace/paths.ts';
import { useFiles, type FileState } from './files.ts';
import { findLanguage, monaco } from './monaco.ts';
import { chooseRestorer, showReturns } from './returns.ts';

interface OpenDocument {
  model: monaco.editor.ITextModel;
  /** With links resolved, as the watcher names it. */
  realPath: string;
  hash: string;
  savedVersion: number;
  /** Turns the model's text into the file's. */
  restore: (shown: string) => string;
  /** Reads and saves take turns, so that a file's own save is never taken for somebody else's. */
  queue: Promise<unknown>;
}

const documents = new Map<string, OpenDocument>();

function updateFile(path: string, change: Partial<FileState>): void {
  useFiles.setState(({ files }) =>
    files[path] ? { files: { ...files, [path]: { ...files[path], ...change } } } : {},
  );
}

const isDirty = ({ model, savedVersion }: OpenDocument): boolean =>
  model.getAlternativeVersionId() !== savedVersion;

async function inTurn(path: string, work: (open: OpenDocument) => Promise<void>): Promise<void> {
  const open = documents.get(path);
  if (!open) return;
  const done = open.queue.then(() => work(open));
  open.queue = done.catch(() => undefined);
  await done;
}

function addDocument(
  path: string,
  { path: realPath, text, hash, encoding, lineEnding }: OpenedFile,
): OpenDocument {
  const uri = monaco.Uri.file(path);
  monaco.editor.getModel(uri)?.dispose();
  const model = monaco.editor.createModel(showReturns(text), findLanguage(path), uri);
  const open: OpenDocument = {
    model,
    realPath,
    hash,
    savedVersion: model.getAlternativeVersionId(),
    restore: chooseRestorer(text),
    queue: Promise.resolve(),
  };
  documents.set(path, open);
  useFiles.setState(({ files }) => ({
    files: { ...files, [path]: { encoding, lineEnding, isDirty: false } },
  }));
  model.onDidChangeContent(() => updateFile(path, { isDirty: isDirty(open) }));
  return open;
}

/** `path` is absolute. */
export async function loadModel(path: string): Promise<monaco.editor.ITextModel> {
  const known = documents.get(path);
  if (known) return known.model;
  const file = await host.call('files/read', { path });
  return (documents.get(path) ?? addDocument(path, file)).model;
}

export function releaseModel(path: string): void {
  documents.get(path)?.model.dispose();
  documents.delete(path);
  useFiles.setState(({ files: { [path]: _released, ...files } }) => ({ files }));
}

export function saveModel(path: string, { overwrite = false } = {}): Promise<void> {
  return inTurn(path, async (open) => {
    if (!isDirty(open) && !overwrite) return;
    const version = open.model.getAlternativeVersionId();
    try {
      const { hash } = await host.call('files/save', {
        path,
        text: open.restore(open.model.getValue()),
        hash: overwrite ? undefined : open.hash,
      });
      Object.assign(open, { hash, savedVersion: version });
      if (!open.model.isDisposed()) updateFile(path, { isDirty: isDirty(open), conflict: undefined });
    } catch (error) {
      if (errorCode(error) === 'stale')
        updateFile(path, { conflict: useFiles.getState().files[path]?.conflict ?? 'changed' });
      throw error;
    }
  });
}

/** Replaces only what differs, as an edit, so that the cursor, the scroll and the undo history stay. */
function replaceText(model: monaco.editor.ITextModel, text: string): void {
  const old = model.getValue();
  const shortest = Math.min(old.length, text.length);
  let head = 0;
  while (head < shortest && old[head] === text[head]) head++;
  head = head === 0 ? 0 : old.lastIndexOf('\n', head - 1) + 1;
  let tail = 0;
  while (tail < shortest - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  while (tail > 0 && old.at(-tail) !== '\n') tail--;
  const range = monaco.Range.fromPositions(model.getPositionAt(head), model.getPositionAt(old.length - tail));
  model.pushStackElement();
  model.pushEditOperations([], [{ range, text: text.slice(head, text.length - tail) }], () => null);
  model.pushStackElement();
}

export function reloadModel(path: string, { discardEdits = false } = {}): Promise<void> {
  return inTurn(path, async (open) => {
    try {
      const { text, hash, encoding, lineEnding } = await host.call('files/read', { path });
      if (open.model.isDisposed()) return;
      if (hash === open.hash && !discardEdits) return updateFile(path, { conflict: undefined });
      if (isDirty(open) && !discardEdits) return updateFile(path, { conflict: 'changed' });
      replaceText(open.model, showReturns(text));
      Object.assign(open, {
        hash,
        restore: chooseRestorer(text),
        savedVersion: open.model.getAlternativeVersionId(),
      });
      updateFile(path, { encoding, lineEnding, isDirty: false, conflict: undefined });
    } catch (error) {
      updateFile(path, { conflict: errorCode(error) === 'not-found' ? 'deleted' : 'changed' });
      if (discardEdits) throw error;
    }
  });
}

function reloadChanged(paths: readonly string[]): void {
  for (const [path, { realPath }] of documents) {
    if (paths.length === 0 || paths.some((changed) => isWithin(changed, realPath))) void reloadModel(path);
  }
}

host.on('files/changed', ({ paths }) => reloadChanged(paths));
// Ignored files and those outside the workspace are not watched.
addEventListener('focus', () => reloadChanged([]));
