/** Go to definition, find references and go to symbol, answered by the index. */
import type * as Editor from 'monaco-editor/editor.js';
import type { CodeLocation, OutlineEntry } from '../../shared/protocol/analysis.ts';
import { plural } from '../../shared/text.ts';
import { listUnsaved, openFile } from '../editor/files.ts';
import type { Monaco } from '../editor/monaco.ts';
import { showInGraph } from '../graph/store.ts';
import { host } from '../host/client.ts';
import { showPicker, type Choice } from '../palette/picker.tsx';
import { attempt, toast } from '../ui/index.ts';
import { toLabel } from '../workspace/paths.ts';
import { LANGUAGES, SOURCE_FILES } from './languages.ts';

type Model = Editor.editor.ITextModel;

const IN_SOURCE = LANGUAGES.map((language) => `editorLangId == ${language}`).join(' || ');
const MAX_CHOICES = 300;
/** At or below this, only the name matched. */
const GUESS = 0.3;

function describeDocument(model: Model): { path: string; text?: string } {
  const path = model.uri.fsPath;
  return { path, text: listUnsaved().includes(path) ? model.getValue() : undefined };
}

const describePlace = (
  model: Model,
  { lineNumber, column }: Editor.IPosition,
): { path: string; line: number; column: number } => ({
  ...describeDocument(model),
  line: lineNumber,
  column,
});

/** An answer that the editor no longer wants is no error. */
function ask<Answer>(
  token: Editor.CancellationToken,
  call: (signal: AbortSignal) => Promise<Answer[]>,
): Promise<Answer[]> {
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort());
  return call(controller.signal).catch((error: unknown) => {
    if (!controller.signal.aborted) attempt(Promise.reject(error));
    return [];
  });
}

function toChoice({ path, file, line, column, context, use, confidence }: CodeLocation): Choice {
  return {
    id: `${path}:${line}:${column}`,
    label: context,
    detail: `${file}:${line}`,
    hint: confidence <= GUESS ? 'by name only' : use,
    run: () => openFile(path, line, column),
  };
}

async function findReferences(model: Model, position: Editor.IPosition): Promise<void> {
  const name = model.getWordAtPosition(position)?.word;
  const found = await host.call('analysis/references', describePlace(model, position));
  if (found.length === 0)
    return toast(
      name ? `No references to ${name} were found in the project.` : 'Put the cursor on a name first.',
    );
  const choices = found
    .toSorted((a, b) => Number(a.confidence <= GUESS) - Number(b.confidence <= GUESS))
    .map(toChoice);
  const cut = found.length > MAX_CHOICES ? `; the first ${MAX_CHOICES} are shown` : '';
  showPicker({
    placeholder: `Filter ${plural(found.length, 'reference')} to ${name}${cut}`,
    search: (query) =>
      choices
        .filter(({ label, detail }) => `${label} ${detail}`.toLowerCase().includes(query.toLowerCase()))
        .slice(0, MAX_CHOICES),
  });
}

function toSymbol(monaco: Monaco, entry: OutlineEntry): Editor.languages.DocumentSymbol {
  const { Function, Method, Class, Interface, Enum, TypeParameter, Namespace, Variable, Field } =
    monaco.languages.SymbolKind;
  const kinds = {
    function: Function,
    method: Method,
    class: Class,
    interface: Interface,
    enum: Enum,
    type: TypeParameter,
    namespace: Namespace,
    variable: Variable,
    field: Field,
  };
  const { name, detail, line, endLine, nameLine, nameColumn } = entry;
  return {
    name,
    detail,
    kind: kinds[entry.kind],
    tags: [],
    range: new monaco.Range(line, 1, endLine, Number.MAX_SAFE_INTEGER),
    selectionRange: new monaco.Range(nameLine, nameColumn, nameLine, nameColumn + name.length),
    children: entry.children.map((child) => toSymbol(monaco, child)),
  };
}

export default function registerNavigation(monaco: Monaco): void {
  monaco.languages.registerDefinitionProvider(SOURCE_FILES, {
    async provideDefinition(model, position, token) {
      const found = await ask(token, (signal) =>
        host.call('analysis/definition', describePlace(model, position), signal),
      );
      // The editor previews a definition from the model of its file.
      const { loadModel } = await import('../editor/models.ts');
      return Promise.all(
        found.map(async ({ path, line, column, endColumn }) => ({
          uri: (await loadModel(path)).uri,
          range: new monaco.Range(line, column, line, endColumn),
        })),
      );
    },
  });
  monaco.languages.registerDocumentSymbolProvider(SOURCE_FILES, {
    async provideDocumentSymbols(model, token) {
      const entries = await ask(token, (signal) =>
        host.call('analysis/outline', describeDocument(model), signal),
      );
      return entries.map((entry) => toSymbol(monaco, entry));
    },
  });

  function addAction(
    id: string,
    label: string,
    keybindings: number[],
    run: (model: Model, position: Editor.IPosition) => unknown,
  ): void {
    monaco.editor.addEditorAction({
      id,
      label,
      keybindings,
      precondition: IN_SOURCE,
      contextMenuGroupId: 'navigation',
      contextMenuOrder: 2,
      run(editor) {
        const [model, position] = [editor.getModel(), editor.getPosition()];
        if (model?.uri.scheme === 'file' && position) attempt(run(model, position));
      },
    });
  }
  addAction(
    'lathe.find-references',
    'Find References',
    [monaco.KeyMod.Shift | monaco.KeyCode.F12],
    findReferences,
  );
  addAction(
    'lathe.show-in-graph',
    'Show in Call Graph',
    [monaco.KeyMod.Shift | monaco.KeyMod.Alt | monaco.KeyCode.KeyH],
    (model, { lineNumber }) =>
      showInGraph({ kind: 'calls', file: toLabel(model.uri.fsPath), line: lineNumber }),
  );
}
