import { z } from 'zod';
import type { UnknownPlace } from '../../../shared/protocol/behaviour.ts';
import { plural } from '../../../shared/text.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import type { FunctionReport } from '../../analysis/symbolic/report.ts';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import { listRows, openCode } from '../intel/inputs.ts';
import { defineSimulateRefactor } from './simulate.ts';

const DEFAULT_PATHS = 100;

const subject = {
  code: z.string().optional(),
  file_path: z.string().optional(),
  function_name: z.string().optional().describe('A function or Class.method; by default, every one'),
  language: z.string().default('auto'),
};

const describeUnknown = ({ file, line, reason }: UnknownPlace): string => `${file}:${line}: ${reason}`;

function describeFunction(report: FunctionReport): string {
  const paths = report.paths.map(({ call, outcome, conditions }) => {
    const ending =
      outcome.kind === 'unknown' ? `is unknown from line ${outcome.line}` : `${outcome.kind} ${outcome.text}`;
    return `  ${call} ${ending}${conditions.length > 0 ? `  [${conditions.join('; ')}]` : ''}`;
  });
  const branches = (list: FunctionReport['dead_branches']): string[] =>
    list.map(({ line, condition, never }) => `  line ${line}: ${condition} is never ${never}`);
  return [
    `${report.function}: ${plural(report.paths.length, 'path')}${report.complete ? '' : ', incomplete'}`,
    ...listRows('', paths, 40),
    ...listRows(
      'Crashes:',
      report.crashes.map(({ call, exception, line }) => `  line ${line}: ${exception} on ${call}`),
      10,
    ),
    ...listRows('Dead branches:', branches(report.dead_branches), 10),
    ...listRows('Not reached within the bounds:', branches(report.unreached_branches), 10),
    ...listRows(
      'Unknown:',
      report.unknown.map((place) => `  ${describeUnknown(place)}`),
      10,
    ),
    ...(report.bounds.length > 0 ? [`Bounds: ${report.bounds.join('; ')}`] : []),
  ].join('\n');
}

function mergeReports(functions: FunctionReport[], skipped: UnknownPlace[]): object {
  const gather = <Item>(pick: (report: FunctionReport) => Item[]): (Item & { function: string })[] =>
    functions.flatMap((report) => pick(report).map((item) => ({ function: report.function, ...item })));
  const paths = gather((report) => report.paths).map((path, at) => ({ ...path, path_id: at }));
  return {
    paths_explored: paths.length,
    paths,
    symbolic_variables: [...new Set(functions.flatMap((report) => Object.keys(report.symbolic_variables)))],
    constraints: [...new Set(functions.flatMap((report) => report.constraints))],
    dead_branches: gather((report) => report.dead_branches),
    unreached_branches: gather((report) => report.unreached_branches),
    crashes: gather((report) => report.crashes),
    unknown: [...gather((report) => report.unknown), ...skipped],
    complete: skipped.length === 0 && functions.every((report) => report.complete),
    functions: functions.map(({ function: name, line, symbolic_variables: types, bounds, complete }) => ({
      name,
      line,
      types,
      bounds,
      complete,
    })),
  };
}

function defineSymbolicExecute(analysis: Analysis): Tool {
  return defineTool({
    name: 'symbolic_execute',
    verb: 'Explore',
    description:
      'List every path through Python, JavaScript or TypeScript functions, each with its conditions, a small input and its outcome; also dead branches and inputs that crash. Runs none of the code.',
    input: z.object({
      ...subject,
      max_paths: z.int().min(1).max(1000).default(DEFAULT_PATHS),
      max_depth: z
        .int()
        .min(1)
        .max(100)
        .optional()
        .describe('Rounds of a loop and items of a list to cover; 10 by default'),
    }),
    touches: ({ file_path }) => ({ reads: file_path ? [file_path] : [] }),
    async run({ function_name, max_paths, max_depth, ...code }, context) {
      const { source, view } = await openCode(code, context, true);
      const budget = max_depth ? { maxSize: max_depth, usualEffort: 1000 } : {};
      const input = { source, name: function_name, maxPaths: max_paths, budget };
      const { functions, skipped } = await analysis.run('executeSymbolically', input, context, view);
      const total = functions.reduce((sum, report) => sum + report.paths.length, 0);
      const text = [...functions.map(describeFunction), ...skipped.map(describeUnknown)].join('\n\n');
      return { text, data: mergeReports(functions, skipped), outcome: plural(total, 'path') };
    },
  });
}

const framework = z.preprocess(
  (name) => (/^node([-_:]?test)?$/.test(`${name as string}`) ? 'node:test' : name),
  z.enum(['pytest', 'unittest', 'vitest', 'node:test']),
);

function defineGenerateUnitTests(analysis: Analysis): Tool {
  return defineTool({
    name: 'generate_unit_tests',
    verb: 'Generate tests',
    description:
      'Return, without writing it, test code that imports a function and asserts what it does now: a case for each path, and the boundaries. Python, JavaScript and TypeScript. Runs none of the code.',
    input: z.object({
      ...subject,
      framework: framework.optional().describe('By default pytest, or the project’s own for JavaScript'),
      data_driven: z.boolean().default(false).describe('Put the cases in a table'),
      test_file: z.string().optional().describe('Where the tests will be saved, for relative imports'),
      crash_log: z.string().optional().describe('A traceback; the cases that raise its exception are named'),
    }),
    touches: ({ file_path }) => ({ reads: file_path ? [file_path] : [] }),
    async run({ function_name, framework: chosen, data_driven, test_file, crash_log, ...code }, context) {
      const { source, view } = await openCode(code, context, true);
      const testFile = test_file && context.workspace.label(context.workspace.resolve(test_file));
      const input = { source, name: function_name, framework: chosen, isTable: data_driven, testFile };
      const report = await analysis.run('generateTests', input, context, view);
      if (!('path' in source))
        context.warn(
          `The tests import the code from ${report.source_file}. Save it under that name, or give file_path.`,
        );
      for (const place of report.unknown.slice(0, 10)) context.warn(`Not covered: ${describeUnknown(place)}`);
      const logged = crash_log?.match(/\b\w*(Error|Exception)\b/g)?.at(-1);
      const crashing = report.test_cases.filter(({ expected }) => logged && expected.exception === logged);
      if (crash_log && crashing.length === 0)
        context.warn('No input was found that raises the exception in crash_log.');
      const lines = [
        `${plural(report.test_count, 'test')} for ${report.test_file}, not written:`,
        ...crashing.map(({ description }) => `As in the crash log: ${description}`),
      ];
      const data = {
        ...report,
        ...(crash_log && { crash_path_ids: crashing.map(({ path_id }) => path_id) }),
      };
      return {
        text: `${lines.join('\n')}\n\n${report.test_code}`,
        data,
        outcome: plural(report.test_count, 'test'),
      };
    },
  });
}

export function symbolicTools(analysis: Analysis): Tool[] {
  return [
    defineSymbolicExecute(analysis),
    defineGenerateUnitTests(analysis),
    defineSimulateRefactor(analysis),
  ];
}
