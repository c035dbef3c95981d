/** Puts one file's Monaco diff in an element that grows with it. */
import type { FileDiff } from '../../shared/protocol/approvals.ts';
import { EDITOR_OPTIONS, findLanguage, monaco } from '../editor/monaco.ts';

export type DiffEditor = monaco.editor.IStandaloneDiffEditor;

/** A taller diff scrolls within itself, which lets Monaco draw only what is in view. */
const MAX_HEIGHT = 2400;

const DIFF_OPTIONS: monaco.editor.IDiffEditorConstructionOptions = {
  ...EDITOR_OPTIONS,
  scrollbar: { ...EDITOR_OPTIONS.scrollbar, alwaysConsumeMouseWheel: false, verticalScrollbarSize: 6 },
  hideUnchangedRegions: { enabled: true, contextLineCount: 3, minimumLineCount: 3 },
  renderSideBySideInlineBreakpoint: 720,
  diffWordWrap: 'on',
  ignoreTrimWhitespace: false,
  renderOverviewRuler: false,
  overviewRulerLanes: 0,
  renderMarginRevertIcon: false,
  renderGutterMenu: false,
  renderLineHighlightOnlyWhenFocus: true,
  glyphMargin: false,
  folding: false,
  guides: { indentation: false },
  quickSuggestions: false,
  occurrencesHighlight: 'off',
  lineDecorationsWidth: 16,
};

let lastId = 0;

export function mountDiff(
  element: HTMLElement,
  file: FileDiff,
  text: string,
  isEditable: boolean,
): { editor: DiffEditor; unmount(this: void): void } {
  const id = ++lastId;
  // Monaco would break the line at a lone carriage return, and its lines would no longer be the hunks'.
  const createModel = (scheme: string, value: string): monaco.editor.ITextModel =>
    monaco.editor.createModel(
      value.replaceAll('\r', '␍'),
      findLanguage(file.path),
      monaco.Uri.file(file.path).with({ scheme, query: String(id) }),
    );
  const models = { original: createModel('before', file.before ?? ''), modified: createModel('after', text) };
  const editor = monaco.editor.createDiffEditor(element, {
    ...DIFF_OPTIONS,
    readOnly: !isEditable || text.includes('\r'),
    renderSideBySide: file.before !== null && file.after !== null,
    originalAriaLabel: `${file.label} before`,
    modifiedAriaLabel: `${file.label} after`,
  });
  const viewModel = editor.createViewModel(models);
  let isMounted = true;
  // Shown once it is computed, so that the whole file never flashes by before it folds.
  void viewModel.waitForDiff().then(
    () => isMounted && editor.setModel(viewModel),
    () => undefined,
  );
  const modified = editor.getModifiedEditor();
  modified.onDidContentSizeChange(
    () => (element.style.height = `${Math.min(MAX_HEIGHT, modified.getContentHeight())}px`),
  );
  return {
    editor,
    unmount() {
      isMounted = false;
      editor.setModel(null);
      for (const part of [editor, viewModel, models.original, models.modified]) part.dispose();
    },
  };
}
