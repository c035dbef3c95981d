/** Puts one file's Monaco diff in an element that grows with it. */

import type { FileDiff } from '../../shared/protocol/approvals.ts';

import { EDITOR_OPTIONS, findLanguage, loadGrammar, monaco } from '../editor/monaco.ts';
import { showReturns } from '../editor/returns.ts';

export type DiffEditor = monaco.editor.IStandaloneDiffEditor;

/** A taller diff gets a box that fits the screen and scrolls, so that Monaco draws only what is in view. */
const MAX_HEIGHT = 4000;
const MAX_LINES_COLOURED_AHEAD = 3000;

const DIFF_OPTIONS: monaco.editor.IDiffEditorConstructionOptions = {
  ...EDITOR_OPTIONS,
  scrollbar: {
    ...EDITOR_OPTIONS.scrollbar,
    alwaysConsumeMouseWheel: false,
    vertical: 'visible',
    horizontal: 'hidden',
  },
  hideUnchangedRegions: { enabled: true, contextLineCount: 3, minimumLineCount: 4 },
  enableSplitViewResizing: false,
  wordWrap: 'wordWrapColumn',
  // In one column Monaco turns this off for the old side, and would not turn it on again for two.
  wordWrapOverride2: 'inherit',
  ignoreTrimWhitespace: false,
  renderOverviewRuler: false,
  overviewRulerLanes: 0,
  renderMarginRevertIcon: false,
  renderGutterMenu: false,
  renderLineHighlightOnlyWhenFocus: true,
  tabFocusMode: true,
  renderFinalNewline: 'off',
  glyphMargin: false,
  folding: false,
  guides: { indentation: false },
  quickSuggestions: false,
  occurrencesHighlight: 'off',
  lineDecorationsWidth: 22,
  experimental: { showEmptyDecorations: false },
};

/** The sides differ in width. Were they to wrap a shared line differently, a hunk's bar would cover text. */
function wrapAlike(editor: DiffEditor, update: (options: monaco.editor.IDiffEditorOptions) => void): void {
  const sides = [editor.getOriginalEditor(), editor.getModifiedEditor()];
  let applied = 0;
  function rewrap(): void {
    // In one column the old side is only a gutter.
    const columns = sides.map((side) => side.getLayoutInfo().viewportColumn).filter((count) => count > 10);
    const wordWrapColumn = Math.min(...columns);
    if (columns.length === 0 || wordWrapColumn === applied) return;
    applied = wordWrapColumn;
    update({ wordWrapColumn });
  }
  for (const side of sides) side.onDidLayoutChange(() => queueMicrotask(rewrap));
  rewrap();
}

/** In one column, removed lines are drawn once, with whatever colours their text has by then. */
async function colourAhead(model: monaco.editor.ITextModel): Promise<void> {
  await loadGrammar(model.getLanguageId());
  if (!model.isDisposed())
    monaco.editor.colorizeModelLine(model, Math.min(model.getLineCount(), MAX_LINES_COLOURED_AHEAD));
}

let lastId = 0;

export interface MountedDiff {
  editor: DiffEditor;
  /** From this width on it has two columns. */
  setSplitWidth(this: void, width: number): void;
  unmount(this: void): void;
}

export function mountDiff(
  element: HTMLElement,
  file: FileDiff,
  text: string,
  isEditable: boolean,
): MountedDiff {
  const id = ++lastId;
  const createModel = (scheme: string, value: string): monaco.editor.ITextModel =>
    monaco.editor.createModel(
      showReturns(value),
      findLanguage(file.path),
      monaco.Uri.file(file.path).with({ scheme, query: String(id) }),
    );
  const models = { original: createModel('before', file.before ?? ''), modified: createModel('after', text) };
  const options = {
    ...DIFF_OPTIONS,
    readOnly: !isEditable || text.includes('\r'),
    renderSideBySide: file.before !== null && file.after !== null,

    originalAriaLabel: `${file.label} before`,
    modifiedAriaLabel: `${file.label} after`,
  };
  const editor = monaco.editor.createDiffEditor(element, options);
  // The two sides forget the options that an update leaves out.
  const update = (changed: monaco.editor.IDiffEditorOptions): void =>
    editor.updateOptions({ ...Object.assign(options, changed) });
  wrapAlike(editor, update);
  const viewModel = editor.createViewModel(models);
  let isMounted = true;
  // Shown once it is computed and its grammar has loaded, so that it never flashes by unfolded or uncoloured.
  void Promise.all([viewModel.waitForDiff(), colourAhead(models.original)]).then(
    () => isMounted && editor.setModel(viewModel),
    () => undefined,
  );
  const modified = editor.getModifiedEditor();
  modified.onDidContentSizeChange(() => {
    const height = modified.getContentHeight();
    element.style.height = height > MAX_HEIGHT ? '60vh' : `${height}px`;
  });
  return {
    editor,
    setSplitWidth: (width) => update({ renderSideBySideInlineBreakpoint: width }),
    unmount() {
      isMounted = false;
      editor.setModel(null);
      for (const part of [editor, viewModel, models.original, models.modified]) part.dispose();
    },
  };
}
