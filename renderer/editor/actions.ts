import { fence } from '../chat/fence.ts';
import { draftMessage } from '../chat/store.ts';
import { toLabel } from '../workspace/paths.ts';
import { openFile } from './files.ts';
import type { Monaco } from './monaco.ts';

export default function registerActions(monaco: Monaco): void {
  monaco.editor.registerEditorOpener({
    openCodeEditor(_source, uri, place) {
      if (uri.scheme !== 'file') return false;
      if (place && 'startLineNumber' in place) openFile(uri.fsPath, place.startLineNumber, place.startColumn);
      else openFile(uri.fsPath, place?.lineNumber, place?.column);
      return true;
    },
  });
  monaco.editor.addEditorAction({
    id: 'lathe.add-to-chat',
    label: 'Add Selection to Chat',
    precondition: 'editorHasSelection',
    contextMenuGroupId: 'navigation',
    keybindings: [monaco.KeyMod.CtrlCmd | monaco.KeyCode.KeyI],
    run(editor) {
      const [model, selection] = [editor.getModel(), editor.getSelection()];
      if (!model || !selection) return;
      const place = `${toLabel(model.uri.fsPath)}:${selection.startLineNumber}`;
      draftMessage(`${place}\n${fence(model.getValueInRange(selection), model.getLanguageId())}`);
    },
  });
}
