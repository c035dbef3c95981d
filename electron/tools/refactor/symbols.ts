/** The tools that rename, move or replace one symbol. */
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import { plural } from '../../../shared/text.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import type { SymbolInput } from '../../analysis/refactor/find-symbol.ts';
import type { Refactoring } from '../../analysis/refactor/outcome.ts';
import { defineTool, type EditsProposal, type Tool, type ToolContext } from '../../contracts/tool.ts';
import { openExisting, PATH_ALIAS } from '../files/open.ts';
import { listRows } from '../intel/inputs.ts';
import { describeFile, summariseFiles, toChanges } from './change-set.ts';

const MAX_ROWS = 30;

const symbol = z.object({
  file_path: z.string().min(1).describe('The file that defines it'),
  target_name: z.string().trim().min(1).describe('Its name, qualified if need be: total, Cart.add'),
  target_type: z.enum(['function', 'class', 'method', 'variable', 'parameter', 'field']).optional(),
  line: z.number().int().positive().optional().describe('Tells apart several of one name'),
  create_backup: z.boolean().optional().describe('Has no effect: undo takes the place of backups'),
});
const aliases = { ...PATH_ALIAS, symbol_name: 'target_name', name: 'target_name' };

async function openSymbol(input: z.infer<typeof symbol>, context: ToolContext): Promise<SymbolInput> {
  const { path } = await openExisting(input.file_path, context);
  return { path, name: input.target_name, type: input.target_type, line: input.line };
}

const countLines = (text: string | null | undefined): number =>
  text ? text.replace(/\n$/, '').split('\n').length : 0;

/** The sizes are those of the file that was named. */
function measure({ files }: Pick<Refactoring, 'files'>, path: string): object {
  const own = files.find((file) => file.path === path);
  const [before, after] = [
    countLines(own?.before),
    countLines(own?.after ?? files.find((file) => file.before === null)?.after),
  ];
  return { lines_before: before, lines_after: after, lines_delta: after - before, backup_path: null };
}

async function propose(
  refactoring: Refactoring,
  { path, name, type }: SymbolInput,
  context: ToolContext,
  data: object,
): Promise<EditsProposal> {
  const { summary, verdict, uncertain, notes } = refactoring;
  const files = summariseFiles(refactoring.files, context);
  const lines = [
    `${summary}. ${verdict === 'mechanical' ? 'Verified mechanical.' : 'Not verified mechanical.'}`,
    ...listRows('', files.map(describeFile), MAX_ROWS),
    ...listRows(
      'Check these:',
      uncertain.map(({ file, line, reason }) => `  ${file}:${line}: ${reason}`),
      MAX_ROWS,
    ),
    ...notes.slice(0, MAX_ROWS).map((note) => `Note: ${note}`),
  ];
  const own = { file_path: context.workspace.label(path), target_name: name, target_type: type ?? null };
  return {
    kind: 'edits',
    files: await toChanges(refactoring.files, context),
    result: {
      text: lines.join('\n'),
      data: { ...own, ...data, ...measure(refactoring, path), summary, files, verdict, uncertain, notes },
      outcome: plural(files.length, 'file') + (uncertain.length > 0 ? `, ${uncertain.length} to check` : ''),
    },
  };
}

export function symbolTools(analysis: Analysis): Tool[] {
  async function rename(target: SymbolInput, newName: string, context: ToolContext): Promise<EditsProposal> {
    const renamed = await analysis.run('renameSymbol', { ...target, newName }, context, {
      include: [target.path],
    });
    return propose(renamed, target, context, { new_name: newName });
  }

  return [
    defineTool({
      name: 'rename_symbol',
      verb: 'Rename',
      description:
        'Rename a function, class, method, field, variable or parameter everywhere in the workspace, with its overrides, ' +
        'imports and keyword arguments. Name a local as function.local. Refuses if any name would come to mean something ' +
        'else, and lists what it could not be sure of.',
      input: symbol.extend({
        new_name: z.string().trim().min(1),
        column: z
          .number()
          .int()
          .positive()
          .optional()
          .describe('With line: where the name stands, which may be a use'),
      }),
      aliases,
      touches: ({ file_path, target_name, new_name }) => ({
        reads: [file_path],
        subject: `${target_name} → ${new_name}`,
      }),
      prepare: async (input, context) =>
        rename({ ...(await openSymbol(input, context)), column: input.column }, input.new_name, context),
    }),
    defineTool({
      name: 'move_symbol',
      verb: 'Move',
      description:
        'Move a top-level function, class, type or constant to another file, new or not. Imports are mended on both sides ' +
        'and in every user. Refuses if that would make a circle of imports, or change what a name means.',
      input: symbol.extend({
        destination: z.string().min(1).describe('A file, or for a Java class or a Go package a folder'),
        along_with: z.array(z.string().min(1)).default([]).describe('Other names in the file to move too'),
        keep_reexport: z
          .boolean()
          .default(false)
          .describe('Leave the users alone, and re-export from the old file'),
      }),
      aliases: {
        ...aliases,
        target_file: 'destination',
        destination_file: 'destination',
        new_file: 'destination',
      },
      touches: ({ file_path, destination }) => ({ reads: [file_path], writes: [file_path, destination] }),
      async prepare(input, context) {
        const target = await openSymbol(input, context);
        const destination = context.workspace.resolve(input.destination);
        const job = { ...target, destination, alongWith: input.along_with, keepsUsers: input.keep_reexport };
        const moved = await analysis.run('moveSymbol', job, context, { include: [target.path] });
        return propose(moved, target, context, { destination: context.workspace.label(destination) });
      },
    }),
    defineTool({
      name: 'update_symbol',
      verb: 'Update',
      description:
        'Replace one whole definition, decorators and export included, with new_code. It is indented to fit, and refused if ' +
        'the file would not parse. With operation rename this is rename_symbol.',
      input: symbol.extend({
        new_code: z.string().optional(),
        operation: z.enum(['replace', 'rename']).default('replace'),
        new_name: z.string().trim().min(1).optional(),
      }),
      aliases,
      touches: ({ file_path }) => ({ reads: [file_path], writes: [file_path] }),
      async prepare({ operation, new_code, new_name, ...input }, context) {
        const target = await openSymbol(input, context);
        const [needed, unused] = operation === 'rename' ? [new_name, new_code] : [new_code, new_name];
        const names = operation === 'rename' ? ['new_name', 'new_code'] : ['new_code', 'new_name'];
        if (needed === undefined) throw new LatheError(`Give ${names[0]} for operation ${operation}.`);
        if (unused) context.warn(`${names[1]} was ignored, because operation is ${operation}.`);
        if (operation === 'rename') return rename(target, needed, context);
        const update = await analysis.run('updateSymbol', { ...target, code: needed }, context, {
          include: [target.path],
          standalone: true,
        });
        update.warnings.forEach((warning) => context.warn(warning));
        const { name, line, linesBefore, linesAfter } = update;
        const label = context.workspace.label(target.path);
        const sizes = {
          lines_before: linesBefore,
          lines_after: linesAfter,
          lines_delta: linesAfter - linesBefore,
        };
        const data = {
          file_path: label,
          target_name: name,
          target_type: target.type ?? null,
          line,
          ...sizes,
          backup_path: null,
        };
        if (update.files.length === 0)
          return { kind: 'answer', result: { text: `${name} already reads so.`, data } };
        return {
          kind: 'edits',
          files: await toChanges(update.files, context),
          result: {
            text: `Replaced ${name} at ${label}:${line}: ${plural(linesBefore, 'line')}, now ${linesAfter}.`,
            data,
            outcome: name,
          },
        };
      },
    }),
  ];
}
