/** The protocol of `tsserver`, which comes with every TypeScript before 7: lines in, and LSP's framing out. */
import { StreamMessageReader } from 'vscode-jsonrpc/node';
import { z } from 'zod';
import type { HelperProcess } from '../../shell/helper-process.ts';
import type { Checker } from './checker.ts';

const responseSchema = z.object({
  request_seq: z.number(),
  success: z.boolean(),
  message: z.string().optional(),
  body: z.unknown().optional(),
});
const position = z.object({ line: z.number(), offset: z.number() });
const reportSchema = z.array(
  z.object({ start: position, end: position, text: z.string(), category: z.string() }),
);

export function speakTsserver({ input, output }: HelperProcess): Checker {
  const waiting = new Map<number, (response: z.output<typeof responseSchema>) => void>();
  let count = 0;
  new StreamMessageReader(output).listen((message) => {
    const { data: response } = responseSchema.safeParse(message);
    if (response) waiting.get(response.request_seq)?.(response);
  });

  async function ask(command: string, given: object): Promise<unknown> {
    const seq = ++count;
    // It reads lines, and Node takes these two separators for line ends.
    const line = JSON.stringify({ seq, type: 'request', command, arguments: given })
      .replaceAll('\u2028', '\\u2028')
      .replaceAll('\u2029', '\\u2029');
    const { success, message, body } = await new Promise<z.output<typeof responseSchema>>((resolve) => {
      waiting.set(seq, resolve);
      input.write(`${line}\n`);
    });
    waiting.delete(seq);
    if (!success) throw new Error(message?.split('\n')[0]);
    return body;
  }

  const open: Checker['open'] = async (file, fileContent) => {
    await ask('updateOpen', { openFiles: [{ file, fileContent }] });
  };
  return {
    open,
    change: open,
    async close(file) {
      await ask('updateOpen', { closedFiles: [file] });
    },
    // It watches the disk itself.
    noteChanged: async () => {},
    async listErrors(file) {
      const reports = [
        await ask('syntacticDiagnosticsSync', { file }),
        await ask('semanticDiagnosticsSync', { file }),
      ];
      return reports
        .flatMap((report) => reportSchema.parse(report))
        .filter(({ category }) => category === 'error')
        .map(({ start, end, text }) => ({
          line: start.line,
          column: start.offset,
          end_line: end.line,
          end_column: end.offset,
          message: text,
        }));
    },
  };
}
