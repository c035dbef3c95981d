import type { Monaco } from '../editor/monaco.ts';
import { host } from '../host/client.ts';
import { useDiagnosis } from './store.ts';

const PAUSE_MS = 500;
const MAX_LENGTH = 1_000_000;

type Editor = ReturnType<Monaco['editor']['getEditors']>[number];

/** Marks the errors of the file that an editor shows, a moment after it or any other file has changed. */
function watchEditor(monaco: Monaco, editor: Editor): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let checking: AbortController | undefined;
  const showNext = (): void => {
    editor.focus();
    editor.trigger('lathe', 'editor.action.marker.next', undefined);
  };

  async function check(signal: AbortSignal): Promise<void> {
    const model = editor.getModel();
    if (model?.uri.scheme !== 'file' || model.getValueLength() > MAX_LENGTH) return;
    const text = model.getValue(monaco.editor.EndOfLinePreference.LF);
    const diagnosis = await host.call('diagnostics/check', { path: model.uri.fsPath, text }, signal);
    if (signal.aborted || model.isDisposed()) return;
    const markers = diagnosis.errors.map((error) => ({
      severity: monaco.MarkerSeverity.Error,
      source: diagnosis.checked_by,
      message: error.message,
      startLineNumber: error.line,
      startColumn: error.column,
      endLineNumber: error.end_line,
      endColumn: error.end_column,
    }));
    monaco.editor.setModelMarkers(model, 'lathe', markers);
    useDiagnosis.setState({ diagnosis, showNext });
  }

  function cancel(): void {
    clearTimeout(timer);
    checking?.abort();
  }
  function schedule(): void {
    cancel();
    const { signal } = (checking = new AbortController());
    // A check that fails leaves the file unmarked, and the next change tries again.
    timer = setTimeout(() => void check(signal).catch(() => {}), PAUSE_MS);
  }
  function forget(): void {
    if (useDiagnosis.getState().showNext === showNext) useDiagnosis.setState({}, true);
  }

  const stops = (['changes/changed', 'trust/changed', 'settings/changed'] as const).map((name) =>
    host.on(name, schedule),
  );
  stops.push(host.on('trust/changed', forget));
  editor.onDidChangeModelContent(schedule);
  editor.onDidChangeModel(() => {
    forget();
    schedule();
  });
  editor.onDidDispose(() => {
    for (const stop of [...stops, cancel, forget]) stop();
  });
  schedule();
}

export default function registerMarkers(monaco: Monaco): void {
  for (const editor of monaco.editor.getEditors()) watchEditor(monaco, editor);
  monaco.editor.onDidCreateEditor((editor) => watchEditor(monaco, editor));
}
