import path from 'node:path';
import { z } from 'zod';
import { plural } from '../../../shared/text.ts';
import type { Side } from '../../analysis/evaporation/pair.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import { defineTool, type Tool, type ToolContext } from '../../contracts/tool.ts';
import { listRows, openCode, openFile, openFolder } from '../intel/inputs.ts';
import { drawFlows, presentReport, warnOfUnchecked } from './describe.ts';

const threshold = z.number().min(0).max(1).default(0.7);
const optionalText = z
  .string()
  .nullish()
  .transform((text) => text ?? undefined);

export function defineFileScan(analysis: Analysis): Tool {
  return defineTool({
    name: 'security_scan',
    verb: 'Scan',
    description:
      'Follows untrusted data from one file or piece of code to dangerous calls, and finds weak cryptography and secrets. Python, JavaScript, TypeScript, Java, Go. At a confidence_threshold of 0.5, parameters count as untrusted too.',
    input: z.object({
      code: optionalText,
      file_path: optionalText,
      language: z.string().default('auto'),
      confidence_threshold: threshold,
    }),
    touches: ({ file_path }) => ({ reads: file_path ? [file_path] : [] }),
    async run(input, context) {
      const { source, view } = await openCode(input, context, true);
      return presentReport(
        await analysis.run('scanCode', { source, threshold: input.confidence_threshold }, context, view),
        context,
      );
    },
  });
}

export function defineProjectScan(analysis: Analysis): Tool {
  return defineTool({
    name: 'cross_file_security_scan',
    verb: 'Scan',
    description:
      'Follows untrusted data across the files of a project, and gives each finding with its path from source to sink. entry_points (file or file:function) narrows it to the flows through them.',
    input: z.object({
      project_root: optionalText,
      entry_points: z.array(z.string()).nullish(),
      max_depth: z.int().min(1).max(40).optional().describe('How many calls deep to follow; 12 by default'),
      include_diagram: z.boolean().default(true),
      timeout_seconds: z.number().positive().max(3600).nullish(),
      max_modules: z.int().min(1).nullish(),
      confidence_threshold: threshold,
    }),
    touches: (input) => ({ reads: [input.project_root ?? '.'] }),
    async run(input, context) {
      const folder = input.project_root ? await openFolder(input.project_root, context) : undefined;
      const entryPoints = input.entry_points?.map((spelling) => {
        const [, file = spelling, name] = /^(.+\.\w+):([^:/\\]+)$/.exec(spelling) ?? [];
        return { file: path.resolve(folder ?? context.workspace.root, file), name };
      });
      const scan = {
        target: folder,
        entryPoints,
        threshold: input.confidence_threshold,
        maxDepth: input.max_depth,
        maxFiles: input.max_modules ?? undefined,
      };
      const report = await analysis.run('scanProject', scan, context, {
        folder,
        seconds: input.timeout_seconds ?? undefined,
      });
      const flowing = report.vulnerabilities.filter(({ flow }) => flow.length > 1);
      const flows = flowing.map(({ cwe, source_file, sink_file, flow }) => ({
        cwe,
        source_file,
        source_line: flow[0]?.line,
        sink_file,
        sink_line: flow.at(-1)?.line,
        flow,
      }));
      return presentReport(report, context, {
        taint_flows: flows,
        mermaid: input.include_diagram ? drawFlows(flowing) : '',
      });
    },
  });
}

export function defineSinkDetection(analysis: Analysis): Tool {
  return defineTool({
    name: 'unified_sink_detect',
    verb: 'Sinks',
    description:
      'Lists the dangerous calls in a piece of code, whether or not input reaches them. Python, JavaScript, TypeScript, Java, Go, Rust.',
    input: z.object({
      code: z.string(),
      language: z.string().default('auto'),
      confidence_threshold: threshold,
    }),
    touches: () => ({}),
    async run({ code, language, confidence_threshold }, context) {
      const found = await analysis.run(
        'listSinks',
        { source: { code, language }, threshold: confidence_threshold },
        context,
        { standalone: true },
      );
      warnOfUnchecked({ skipped: [], limits: found.limits }, context);
      const outcome = plural(found.sinks.length, 'sink');
      const rows = found.sinks.map(
        ({ line, pattern, sink_type, cwe_id }) => `line ${line}: ${pattern} (${sink_type}, ${cwe_id})`,
      );
      return {
        text: [`${outcome} in this ${found.language} code.`, ...listRows('', rows, 100)].join('\n'),
        data: { sink_count: found.sinks.length, ...found },
        outcome,
      };
    },
  });
}

async function openSide(
  code: string | undefined,
  file: string | undefined,
  name: string,
  context: ToolContext,
): Promise<Side | undefined> {
  if (!file) return code === undefined ? undefined : { code, name };
  if (code) context.warn(`The code for ${name} was ignored, because a file was given too.`);
  return { path: (await openFile(file, context)).path };
}

export function defineEvaporationScan(analysis: Analysis): Tool {
  return defineTool({
    name: 'type_evaporation_scan',
    verb: 'Scan',
    description:
      'Finds TypeScript casts of unvalidated data, and pairs the requests that the code sends with the backend routes that take the body on trust. A side that is not given is looked for in the whole workspace.',
    input: z.object({
      frontend_code: optionalText,
      backend_code: optionalText,
      frontend_file_path: optionalText,
      backend_file_path: optionalText,
      frontend_file: z.string().default('frontend.ts').describe('The name for frontend_code'),
      backend_file: z
        .string()
        .default('backend.py')
        .describe('The name for backend_code; its extension gives the language'),
    }),
    touches: (input) => ({
      reads: ['.', input.frontend_file_path ?? [], input.backend_file_path ?? []].flat(),
    }),
    async run(input, context) {
      const frontend = await openSide(
        input.frontend_code,
        input.frontend_file_path,
        input.frontend_file,
        context,
      );
      const backend = await openSide(
        input.backend_code,
        input.backend_file_path,
        input.backend_file,
        context,
      );
      const include = [frontend, backend].flatMap((side) => (side && 'path' in side ? side.path : []));
      const report = await analysis.run('scanEvaporation', { frontend, backend }, context, { include });
      warnOfUnchecked({ skipped: report.skipped, limits: [] }, context);
      const { vulnerabilities, matched_endpoints: endpoints } = report;
      const count = (side: string): number => vulnerabilities.filter((one) => one.side === side).length;
      const outcome = plural(vulnerabilities.length, 'finding');
      const rows = vulnerabilities.map(
        ({ file, line, severity, description }) => `${file}:${line} ${severity}: ${description}`,
      );
      return {
        text: [
          `${outcome}; ${plural(endpoints.length, 'request')} matched to a route.`,
          ...listRows('', rows, 60),
        ].join('\n'),
        data: {
          frontend_vulnerabilities: count('frontend'),
          backend_vulnerabilities: count('backend'),
          cross_file_issues: count('both'),
          ...report,
        },
        outcome,
      };
    },
  });
}
