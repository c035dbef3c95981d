import type { OutlineEntry } from '../../shared/protocol/analysis.ts';
import type { Monaco } from '../editor/monaco.ts';
import { host } from '../host/client.ts';
import { attempt, showDialog } from '../ui/index.ts';

/** The outermost function around a line, as `name` or `Class.name`. */
function findFunction(entries: readonly OutlineEntry[], line: number): string | undefined {
  const entry = entries.find((each) => each.line <= line && line <= each.endLine);
  if (entry?.kind === 'function' || entry?.kind === 'method') return entry.name;
  const inner = entry?.kind === 'class' ? findFunction(entry.children, line) : undefined;
  return inner && `${entry?.name}.${inner}`;
}

async function offerTests(path: string, text: string, line: number): Promise<void> {
  const [outline, { TestsDialog }] = await Promise.all([
    host.call('analysis/outline', { path, text }),
    import('./tests-dialog.tsx'),
  ]);
  showDialog((close) => <TestsDialog path={path} name={findFunction(outline, line)} onClose={close} />);
}

export default function registerGenerateTests(monaco: Monaco): void {
  monaco.editor.addEditorAction({
    id: 'lathe.generate-tests',
    label: 'Generate tests',
    precondition: 'editorLangId =~ /^(python|javascript|typescript)$/ && !isInDiffEditor',
    contextMenuGroupId: 'navigation',
    keybindings: [monaco.KeyMod.Alt | monaco.KeyMod.Shift | monaco.KeyCode.KeyT],
    run(editor) {
      const [model, position] = [editor.getModel(), editor.getPosition()];
      if (model && position) attempt(offerTests(model.uri.fsPath, model.getValue(), position.lineNumber));
    },
  });
}
