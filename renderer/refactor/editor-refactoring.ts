/** Rename and Move in the editor. Both run the tools, so their changes come up for approval like any other. */

import type { OutlineEntry } from '../../shared/protocol/analysis.ts';
import { plural } from '../../shared/text.ts';
import { listUnsaved, openFile, saveFile } from '../editor/files.ts';
import type { Monaco } from '../editor/monaco.ts';
import { host } from '../host/client.ts';
import { SOURCE_FILES } from '../intel/languages.ts';
import { offerTool } from '../review/offer.ts';
import { useTabs } from '../shell/tabs.ts';
import { askText, attempt, confirm, toast } from '../ui/index.ts';
import { toLabel } from '../workspace/paths.ts';

interface Refactored {
  summary: string;
  uncertain: { file: string; line: number; reason: string }[];
}

/** The tools read the disk, so unsaved edits would be missed and then be in the way. */
async function saveAll(): Promise<boolean> {
  const unsaved = listUnsaved();
  const question = {
    title: `Save ${plural(unsaved.length, 'file')} first?`,
    detail: 'Refactoring works on saved files.',
    action: 'Save',
  };
  if (unsaved.length > 0 && !(await confirm(question))) return false;
  await Promise.all(unsaved.map(saveFile));
  return listUnsaved().length === 0;
}

async function refactor(
  name: string,
  input: { file_path: string; target_name: string; [more: string]: unknown },
): Promise<void> {
  const done = await offerTool<Refactored>(name, input, `Finding every use of ${input.target_name}…`);
  // The review took the editor's place, and gives it back.
  if (useTabs.getState().active.id === 'changes') openFile(input.file_path);
  if (!done) return;
  const { summary, uncertain } = done.result;
  const [first] = uncertain;
  if (!first) return toast(`${summary}.`);
  toast(
    `${summary}. ${plural(uncertain.length, 'place')} to check, first ${first.file}:${first.line}: ${first.reason}.`,
    {
      action: { label: 'Show', run: () => openFile(first.file, first.line) },
    },
  );
}

async function moveDefinition(path: string, line: number): Promise<void> {
  if (!(await saveAll())) return;
  const outline: OutlineEntry[] = await host.call('analysis/outline', { path });
  const entry = outline.find((each) => each.line <= line && line <= each.endLine);
  if (!entry) return toast('Put the cursor in the function, class or constant to move.');
  const question = {
    title: `Move ${entry.name} to a file`,
    label: 'Destination, new or existing',
    initial: toLabel(path),
    action: 'Move',
  };
  const destination = await askText(question);
  if (destination)
    await refactor('move_symbol', {
      file_path: path,
      target_name: entry.name,
      line: entry.nameLine,
      destination,
    });
}

export default function registerRefactoring(monaco: Monaco): void {
  monaco.languages.registerRenameProvider(SOURCE_FILES, {
    provideRenameEdits(model, position, newName) {
      const word = model.getWordAtPosition(position);
      if (!word) return { edits: [], rejectReason: 'Put the cursor in the name to change.' };
      const place = { file_path: model.uri.fsPath, line: position.lineNumber, column: word.startColumn };
      const input = { ...place, target_name: word.word, new_name: newName };
      attempt(saveAll().then((isSaved) => (isSaved ? refactor('rename_symbol', input) : undefined)));
      return { edits: [] };
    },
  });
  monaco.editor.addEditorAction({
    id: 'lathe.move-to-file',
    label: 'Move to File…',
    precondition: 'editorHasRenameProvider',
    contextMenuGroupId: '1_modification',
    contextMenuOrder: 1.15,
    run(editor) {
      const [model, position] = [editor.getModel(), editor.getPosition()];
      if (model && position) attempt(moveDefinition(model.uri.fsPath, position.lineNumber));
    },
  });
}
