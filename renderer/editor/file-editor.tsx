import './editor.css';
import { TriangleAlert } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { useTask } from '../host/use-call.ts';
import { attempt, Button, ErrorState, LoadingState } from '../ui/index.ts';
import { useFiles } from './files.ts';
import { loadModel, reloadModel, saveModel } from './models.ts';
import { EDITOR_OPTIONS, monaco } from './monaco.ts';

type Editor = monaco.editor.IStandaloneCodeEditor;
type Model = monaco.editor.ITextModel;

const viewStates = new WeakMap<Model, monaco.editor.ICodeEditorViewState | null>();

function ConflictBar({ path }: { path: string }): ReactNode {
  const conflict = useFiles((state) => state.files[path]?.conflict);
  if (!conflict) return null;
  return (
    <div className="toolbar conflict-bar" role="alert">
      <TriangleAlert className="tone-warning" />
      <span className="grow">
        {conflict === 'deleted'
          ? 'This file has been deleted on disk.'
          : 'This file has changed on disk since you began editing.'}
      </span>
      {conflict === 'changed' && (
        <Button small onClick={() => attempt(reloadModel(path, { discardEdits: true }))}>
          Load from disk
        </Button>
      )}
      <Button small onClick={() => attempt(saveModel(path, { overwrite: true }))}>
        Save my version
      </Button>
    </div>
  );
}

function showCursor(editor: Editor): void {
  const position = editor.getPosition();
  useFiles.setState({
    cursor: position ? { line: position.lineNumber, column: position.column } : undefined,
  });
}

function Surface({ path, model }: { path: string; model: Model }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const editorRef = useRef<Editor>(null);
  const destination = useFiles((state) => state.destination);

  useEffect(() => {
    if (!element.current) return undefined;
    const editor = monaco.editor.create(element.current, {
      ...EDITOR_OPTIONS,
      model,
      padding: { top: 8, bottom: 8 },
    });
    editorRef.current = editor;
    editor.restoreViewState(viewStates.get(model) ?? null);
    editor.onDidChangeCursorPosition(() => showCursor(editor));
    showCursor(editor);
    // The editor that had the focus has just gone with its tab.
    if (document.activeElement === document.body) editor.focus();
    return () => {
      viewStates.set(model, editor.saveViewState());
      editor.dispose();
    };
  }, [model]);

  useEffect(() => {
    const editor = editorRef.current;
    if (!editor || destination?.path !== path) return;
    const { line, column = 1, askedFrom } = destination;
    if (line) {
      editor.setPosition({ lineNumber: line, column });
      editor.revealPositionInCenterIfOutsideViewport(
        { lineNumber: line, column },
        monaco.editor.ScrollType.Immediate,
      );
    }
    // While the file loaded, the user may have begun to type somewhere else.
    if (document.activeElement === askedFrom) editor.focus();
    useFiles.setState({ destination: undefined });
  }, [destination, path]);

  return <div ref={element} className="file-editor grow" />;
}

function LoadedFile({ path }: { path: string }): ReactNode {
  const { data: model, error, reload } = useTask(path, () => loadModel(path));
  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (!model) return <LoadingState />;
  return (
    <>
      <ConflictBar path={path} />
      <Surface path={path} model={model} />
    </>
  );
}

export default function FileEditor({ path }: { path: string }): ReactNode {
  return <LoadedFile key={path} path={path} />;
}
