import { useEffect, useRef, type ReactNode } from 'react';
import type { FlowStep } from '../../shared/security.ts';
import { EDITOR_OPTIONS, findLanguage, loadGrammar, monaco } from '../editor/monaco.ts';
import { host } from '../host/client.ts';
import { useTask } from '../host/use-call.ts';
import { ErrorState } from '../ui/index.ts';

/** The file of one step, with every step in it marked. It shows the disk's text, to which the lines refer. */
export default function FlowEditor({ flow, step }: { flow: FlowStep[]; step: FlowStep }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const editorRef = useRef<monaco.editor.IStandaloneCodeEditor>(null);
  const { data, error, reload } = useTask(
    step.file,
    async (signal) => {
      const language = findLanguage(step.file);
      const [{ text }] = await Promise.all([
        host.call('files/read', { path: step.file }, signal),
        loadGrammar(language),
      ]);
      return { file: step.file, text: text ?? '', language };
    },
    { refreshOn: ['files/changed'] },
  );

  useEffect(() => {
    if (!element.current || !data) return undefined;
    const { text: value, language } = data;
    const editor = monaco.editor.create(element.current, {
      ...EDITOR_OPTIONS,
      value,
      language,
      readOnly: true,
      wordWrap: 'on',
      renderLineHighlight: 'none',
      ariaLabel: data.file,
    });
    editorRef.current = editor;
    return () => editor.dispose();
  }, [data]);

  useEffect(() => {
    const editor = editorRef.current;
    if (!editor || data?.file !== step.file) return undefined;
    const marks = flow.flatMap((one, index) => {
      if (one.file !== step.file) return [];
      const end =
        editor.getModel()?.getLineMaxColumn(Math.min(one.line, editor.getModel()?.getLineCount() ?? 1)) ?? 1;
      const after = { content: `   ${index + 1}. ${one.note}`, inlineClassName: 'security-line-note' };
      const className = one === step ? 'security-line current' : 'security-line';
      return {
        range: new monaco.Range(one.line, 1, one.line, end),
        options: { isWholeLine: true, className, after },
      };
    });
    const collection = editor.createDecorationsCollection(marks);
    editor.layout();
    editor.revealLineInCenterIfOutsideViewport(step.line);
    return () => collection.clear();
  }, [data, flow, step]);

  return error ? (
    <ErrorState error={error} onRetry={reload} />
  ) : (
    <div ref={element} className="security-editor grow" />
  );
}
