import './git.css';
import type { BlameLine } from '../../shared/protocol/git.ts';
import { abbreviate } from '../../shared/text.ts';
import { useFiles } from '../editor/files.ts';
import type { Monaco } from '../editor/monaco.ts';
import { host } from '../host/client.ts';
import { attempt, toast } from '../ui/index.ts';

const WIDTH = 46;

function describeLine({ hash, author, date, subject }: BlameLine): string {
  return /^0+$/.test(hash) ? 'Not committed' : `${date.slice(0, 10)} ${abbreviate(author, 14)} · ${subject}`;
}

/** Shows each line's last commit in front of it, until it is turned off or the file is edited. */
export default function registerBlame(monaco: Monaco): void {
  type Model = NonNullable<ReturnType<Monaco['editor']['getModel']>>;
  const hiders = new WeakMap<Model, () => void>();

  async function show(model: Model): Promise<void> {
    const lines = await host.call('repositories/blame', { path: model.uri.fsPath });
    const decorations = lines.map((line, index) => {
      const text = lines[index - 1]?.hash === line.hash ? '' : abbreviate(describeLine(line), WIDTH - 2);
      const before = { content: text.padEnd(WIDTH, '\u00A0'), inlineClassName: 'git-blame' };
      return {
        range: new monaco.Range(line.line, 1, line.line, 1),
        options: { before, showIfCollapsed: true },
      };
    });
    const ids = model.deltaDecorations([], decorations);
    const listener = model.onDidChangeContent(hide);
    function hide(): void {
      listener.dispose();
      hiders.delete(model);
      model.deltaDecorations(ids, []);
    }
    hiders.set(model, hide);
  }

  monaco.editor.addEditorAction({
    id: 'lathe.blame',
    label: 'Toggle Git Blame',
    contextMenuGroupId: 'navigation',
    keybindings: [monaco.KeyMod.Alt | monaco.KeyCode.KeyB],
    run(editor) {
      const model = editor.getModel();
      if (model?.uri.scheme !== 'file') return;
      if (hiders.has(model)) hiders.get(model)?.();
      else if (useFiles.getState().files[model.uri.fsPath]?.isDirty) toast('Save the file first.');
      else attempt(show(model));
    },
  });
}
