/** The gate's first step: one spelling for the arguments, validation, and real paths. */
import { resolve } from 'node:path';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import type { Mode } from '../../../shared/modes.ts';
import { suggestNames } from '../../../shared/near-matches.ts';
import { abbreviate } from '../../../shared/text.ts';
import type { Tool } from '../../contracts/tool.ts';
import type { AdmittedCall, GateCall, GateDependencies } from './types.ts';

const ROW_SUBJECT_LENGTH = 200;

type Arguments = Record<string, unknown>;

function normalise(tool: Tool, given: Arguments): Arguments {
  const input = new Map<string, unknown>();
  for (const [spelling, value] of Object.entries(given)) {
    // Models and MCP clients send null for an optional argument that they mean to leave out.
    if ((value === null && !tool.inputSchema) || value === undefined) continue;
    const name =
      tool.aliases && Object.hasOwn(tool.aliases, spelling) ? (tool.aliases[spelling] ?? spelling) : spelling;
    if (input.has(name) && input.get(name) !== value) {
      throw new LatheError(
        `"${name}" was given twice, under two spellings, with different values. Give it once.`,
      );
    }
    input.set(name, value);
  }
  return Object.fromEntries(input);
}

/** Small models quote numbers, booleans and lists. Where the schema wants one of those, the quotes come off. */
function unquote(input: Arguments, issues: readonly z.core.$ZodIssue[]): Arguments {
  const repaired = { ...input };
  for (const issue of issues) {
    const name = String(issue.path[0]);
    const value = input[name];
    if (issue.code !== 'invalid_type' || issue.path.length !== 1 || typeof value !== 'string') continue;
    try {
      repaired[name] = JSON.parse(issue.expected === 'boolean' ? value.toLowerCase() : value);
    } catch {
      // Not JSON either, so the first complaint stands.
    }
  }
  return repaired;
}

function validate(tool: Tool, input: Arguments, warnings: string[]): unknown {
  const known = tool.input instanceof z.ZodObject ? Object.keys(tool.input.shape) : Object.keys(input);
  for (const name of Object.keys(input).filter((key) => !known.includes(key))) {
    warnings.push(`${tool.name} has no argument "${name}", so it was ignored.${suggestNames(name, known)}`);
  }
  const first = tool.input.safeParse(input);
  const parsed = first.success ? first : tool.input.safeParse(unquote(input, first.error.issues));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => {
    if (path.length === 0) return message;
    const isMissing = path.length === 1 && !(String(path[0]) in input);
    return isMissing
      ? `"${path.join('.')}" is required`
      : `"${path.join('.')}": ${message.replace(/^Invalid input: /, '')}`;
  });
  throw new LatheError(
    `Invalid arguments for ${tool.name}: ${problems.join('; ')}. It takes: ${known.join(', ') || 'none'}.`,
  );
}

export async function admitCall(
  call: GateCall,
  mode: Mode,
  { getTool, workspace, guard }: GateDependencies,
  signal?: AbortSignal,
): Promise<AdmittedCall> {
  if (call.defect) throw new LatheError(call.defect);
  const tool = await getTool(call.name, signal);
  const warnings: string[] = [];
  const input = validate(tool, normalise(tool, call.input), warnings);

  const { reads = [], writes = [], command, ...rest } = tool.touches(input, workspace);
  const touches = {
    reads: reads.map(workspace.resolve),
    writes: writes.map(workspace.resolve),
    command: command && { ...command, cwd: workspace.resolve(command.cwd) },
    ...rest,
  };
  const firstPath = touches.writes[0] ?? touches.reads[0];
  const shown = rest.detail ?? rest.subject ?? command?.text ?? (firstPath ? workspace.label(firstPath) : '');
  const spell = (file: string): string => resolve(workspace.root, file);
  return {
    call,
    tool,
    input,
    touches,
    spellings: { reads: reads.map(spell), writes: writes.map(spell) },
    policy: await guard.loadPolicy(),
    trace: { decision: 'failed', reason: '', subject: command?.text ?? shown, mode },
    warnings,
    row: { verb: tool.verb, subject: shown === '.' ? '' : abbreviate(shown, ROW_SUBJECT_LENGTH) },
  };
}
