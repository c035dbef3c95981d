import { z } from 'zod';
import { plural } from '../../../shared/text.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import { PATH_ALIAS } from '../files/open.ts';
import { listRows, openFile, warnOfSyntaxError } from '../intel/inputs.ts';
import { describeChange, describeIssues, describeMetrics } from './text.ts';

const SHOWN = { functions: 30, issues: 20, changes: 100 };

export function defineFileTools(analysis: Analysis): Tool[] {
  return [
    defineTool({
      name: 'review_file',
      verb: 'Review',
      description:
        'Review one source file: its problems with the lines to extract, and its functions by complexity.',
      input: z.object({ file_path: z.string() }),
      aliases: PATH_ALIAS,
      touches: ({ file_path }) => ({ reads: [file_path] }),
      async run({ file_path }, context) {
        const { path, view } = await openFile(file_path, context);
        const { errorLine, ...data } = await analysis.run('reviewFile', { path }, context, view);
        const { file, lines, functions, issues, score } = data;
        warnOfSyntaxError(file, errorLine, context);
        const rows = functions.map((each) => `${each.name} (line ${each.line}): ${describeMetrics(each)}`);
        const text = [
          `${file}: score ${score}, ${plural(lines, 'line')}, ${plural(functions.length, 'function')}, ${plural(issues.length, 'issue')}.`,
          ...listRows('\nIssues:', describeIssues(issues), SHOWN.issues),
          ...listRows('\nFunctions, most complex first:', rows, SHOWN.functions),
        ];
        return { text: text.join('\n'), data, outcome: plural(issues.length, 'issue') };
      },
    }),
    defineTool({
      name: 'review_function',
      verb: 'Review',
      description:
        'Measure one function or method (Class.method), and say which lines to extract, with which inputs.',
      input: z.object({ file_path: z.string(), function_name: z.string().min(1) }),
      aliases: PATH_ALIAS,
      touches: ({ file_path }) => ({ reads: [file_path] }),
      async run({ file_path, function_name }, context) {
        const { path, view } = await openFile(file_path, context);
        const { errorLine, others, ...data } = await analysis.run(
          'reviewFunction',
          { path, name: function_name },
          context,
          view,
        );
        warnOfSyntaxError(data.file, errorLine, context);
        if (others.length > 0) {
          const names = listRows(
            '',
            others.map(({ name, line }) => `${name} (line ${line})`),
            SHOWN.issues,
          );
          context.warn(`${function_name} also fits ${names.join(', ')}.`);
        }
        const advice = data.issues.length > 0 ? describeIssues(data.issues) : ['It is within every limit.'];
        const heading = `${data.name} (${data.file}:${data.line}-${data.end_line}): ${describeMetrics(data)}.`;
        return { text: [heading, ...advice].join('\n'), data, outcome: `complexity ${data.complexity}` };
      },
    }),
    defineTool({
      name: 'review_diff_text',
      verb: 'Compare',
      description:
        'Compare two versions of some code: functions added, removed and changed, with their metrics before and after.',
      input: z.object({ old_code: z.string(), new_code: z.string(), language: z.string().default('auto') }),
      touches: () => ({}),
      async run({ old_code, new_code, language }, context) {
        const input = { before: old_code, after: new_code, language };
        const { warnings, ...compared } = await analysis.run('compareSnippets', input, context, {
          standalone: true,
        });
        warnings.forEach(context.warn);
        const { functions } = compared;
        const namesOf = (wanted: string): string[] =>
          functions.filter(({ change }) => change === wanted).map(({ name }) => name);
        return {
          text:
            listRows('', functions.map(describeChange), SHOWN.changes).join('\n') ||
            'No function differs. Code outside functions was not compared.',
          data: {
            ...compared,
            added: namesOf('added'),
            removed: namesOf('removed'),
            changed: namesOf('changed'),
          },
          outcome: plural(functions.length, 'function'),
        };
      },
    }),
  ];
}
