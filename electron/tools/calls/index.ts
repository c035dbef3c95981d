import { z } from 'zod';
import { describeError, LatheError } from '../../../shared/errors.ts';
import { plural } from '../../../shared/text.ts';
import type { CallGraphAnswer } from '../../analysis/calls/graph-jobs.ts';
import { parseNodeQuery, type NodeQuery } from '../../analysis/calls/node-query.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import { defineTool, type Tool, type ToolContext } from '../../contracts/tool.ts';
import { warnOfEach } from '../intel/inputs.ts';
import { describeCallGraph, describeNeighborhood } from './describe.ts';

const folderOf = (root: string | null | undefined, { workspace }: ToolContext): string | undefined =>
  root ? workspace.resolve(root) : undefined;

function warnOfGaps(
  { limits, skipped, nodes }: Pick<CallGraphAnswer, 'limits' | 'skipped' | 'nodes'>,
  context: ToolContext,
): void {
  warnOfEach([...limits, ...skipped.map(({ file, reason }) => `${file} was skipped: ${reason}`)], context);
  if (nodes.length === 0) context.warn('No Python, JavaScript, TypeScript, Java, Go or Rust file was read.');
}

function defineCallGraph(analysis: Analysis): Tool {
  return defineTool({
    name: 'get_call_graph',
    verb: 'Call graph',
    description:
      'Who calls whom, through methods, inheritance and functions passed or stored. Narrow it with entry_point (what that reaches), focus_functions (their callers and callees), or paths_from and paths_to. Name a function as path/file.py:Class.method, or just by its name.',
    input: z.object({
      project_root: z.string().nullish(),
      entry_point: z.string().nullish(),
      depth: z.int().min(0).default(10),
      include_circular_import_check: z.boolean().default(true),
      paths_from: z.string().nullish(),
      paths_to: z.string().nullish(),
      focus_functions: z.array(z.string()).nullish(),
    }),
    touches: (input) => ({ reads: [input.project_root ?? '.'], subject: input.entry_point ?? undefined }),
    async run(input, context) {
      const [pathsFrom, pathsTo] = [input.paths_from ?? undefined, input.paths_to ?? undefined];
      if (!pathsFrom !== !pathsTo)
        throw new LatheError('Give both paths_from and paths_to, or neither.', { code: 'invalid' });
      const folder = folderOf(input.project_root, context);
      const query = {
        folder,
        pathsFrom,
        pathsTo,
        entryPoint: input.entry_point ?? undefined,
        depth: input.depth,
        checkImports: input.include_circular_import_check,
        focus: input.focus_functions ?? [],
      };
      const answer = await analysis.run('queryCallGraph', query, context, { folder });
      warnOfGaps(answer, context);
      return {
        text: describeCallGraph(answer, Boolean(pathsFrom)),
        data: answer,
        outcome: plural(answer.edges.length, 'call'),
      };
    },
  });
}

function readFilter(query: string | null | undefined, { warn }: ToolContext): NodeQuery | undefined {
  try {
    return query?.trim() ? parseNodeQuery(query) : undefined;
  } catch (error) {
    warn(`This query has no effect. ${describeError(error)}`);
    return undefined;
  }
}

function defineNeighborhood(analysis: Analysis): Tool {
  return defineTool({
    name: 'get_graph_neighborhood',
    verb: 'Call graph',
    description:
      'The callers (incoming) and callees (outgoing) of one function, up to k calls away. center_node_id is path/file.py:Class.method, or a name that only one function has.',
    input: z.object({
      center_node_id: z.string().min(1),
      k: z.int().min(0).default(2),
      max_nodes: z.int().min(1).default(100),
      direction: z.enum(['both', 'incoming', 'outgoing']).default('both'),
      min_confidence: z.number().min(0).max(1).default(0),
      project_root: z.string().nullish(),
      query: z
        .string()
        .nullish()
        .describe("Keeps some neighbours: MATCH (n)-[:calls]->(m) WHERE m.name CONTAINS 'db' RETURN n, m"),
    }),
    touches: (input) => ({ reads: [input.project_root ?? '.'], subject: input.center_node_id }),
    async run(input, context) {
      const folder = folderOf(input.project_root, context);
      const query = {
        folder,
        center: input.center_node_id,
        steps: input.k,
        maxNodes: input.max_nodes,
        direction: input.direction,
        minConfidence: input.min_confidence,
        filter: readFilter(input.query, context),
      };
      const answer = await analysis.run('queryNeighborhood', query, context, { folder });
      warnOfGaps(answer, context);
      const edges = answer.edges.map(({ caller, callee, ...rest }) => ({
        from_id: caller,
        to_id: callee,
        edge_type: 'calls',
        ...rest,
      }));
      return {
        text: describeNeighborhood(answer, query.filter !== undefined),
        data: { ...answer, center_node_id: answer.nodes[0]?.id, edges },
        outcome: plural(answer.nodes.length, 'function'),
      };
    },
  });
}

export function callGraphTools(analysis: Analysis): Tool[] {
  return [defineCallGraph(analysis), defineNeighborhood(analysis)];
}
