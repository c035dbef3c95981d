import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import { plural } from '../../../shared/text.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import type { Simulation } from '../../analysis/symbolic/simulate.ts';
import { defineTool, type Tool, type ToolResult } from '../../contracts/tool.ts';
import { decodeText } from '../../files/text.ts';
import { openExisting } from '../files/open.ts';
import { listRows } from '../intel/inputs.ts';
import { applyUnifiedPatch } from './patch.ts';

/** The scan rates these lower where it cannot see who supplies the data, and a piece of code rarely shows that. */
const INJECTIONS = new Set(['CWE-78', 'CWE-89', 'CWE-94', 'CWE-502']);

interface Judgement {
  is_safe: boolean;
  status: 'safe' | 'warning' | 'unsafe' | 'error';
  reason: string;
}

function describeUnknown({ behaviour }: Simulation): string {
  const [place] = [...behaviour.functions.flatMap(({ unknown }) => unknown), ...behaviour.unknown];
  return `Behaviour is unknown: ${place?.reason} (line ${place?.line}).`;
}

function judge(simulation: Simulation, isStrict: boolean): Judgement {
  const { syntaxError, security, behaviour, review } = simulation;
  const refuse = (status: Judgement['status'], reason: string): Judgement => ({
    is_safe: false,
    status,
    reason,
  });
  if (syntaxError || !security) {
    return refuse(
      'error',
      `The ${syntaxError?.isOld ? 'original' : 'new'} code has a syntax error on line ${syntaxError?.line}.`,
    );
  }
  const serious = security.findings.find(
    ({ severity, cwe }) => severity !== 'low' && (isStrict || severity !== 'medium' || INJECTIONS.has(cwe)),
  );
  if (serious)
    return refuse(
      'unsafe',
      `New ${serious.severity} security finding on line ${serious.line}: ${serious.title} (${serious.cwe}).`,
    );
  const differing = behaviour.functions.find(({ verdict }) => verdict === 'differs');
  if (differing) return refuse('unsafe', `Behaviour differs: ${differing.summary.split('\n')[0]}`);
  if (behaviour.verdict === 'unknown') return refuse('warning', describeUnknown(simulation));
  const [gap] = [...security.skipped, ...security.limits];
  if (gap) return refuse('warning', `The security scan was incomplete: ${gap.reason}.`);
  if (security.suppressions.length > 0)
    return refuse('warning', 'It adds a comment that hides security findings.');
  const reason =
    review?.verdict === 'mechanical'
      ? 'Verified mechanical.'
      : 'Behaviour is equivalent within the stated bounds.';
  const minor = security.findings.length;
  return minor > 0
    ? {
        is_safe: true,
        status: 'warning',
        reason: `${reason} It adds ${plural(minor, 'minor security finding')}.`,
      }
    : { is_safe: true, status: 'safe', reason };
}

function listStructuralChanges({
  names: { before, after },
  modified,
  review,
}: Simulation): Record<string, unknown> {
  const changes = (['functions', 'classes', 'imports'] as const).flatMap((kind) => [
    [`${kind}_added`, after[kind].filter((name) => !before[kind].includes(name))],
    [`${kind}_removed`, before[kind].filter((name) => !after[kind].includes(name))],
  ]);
  return {
    ...(Object.fromEntries(changes) as object),
    functions_modified: modified,
    verdict: review?.verdict ?? 'unknown',
    operations: review?.operations ?? [],
  };
}

function present(simulation: Simulation, isStrict: boolean): ToolResult {
  const { behaviour, security, language, syntaxError } = simulation;
  const judgement = judge(simulation, isStrict);
  const findings = security?.findings ?? [];
  const structural = listStructuralChanges(simulation);
  const structure = Object.entries(structural).flatMap(([name, value]) =>
    Array.isArray(value) && typeof value[0] === 'string'
      ? [`${name.replace('_', ' ')}: ${value.join(', ')}`]
      : [],
  );
  const text = [
    `${judgement.status}: ${judgement.reason}`,
    ...listRows(
      'Behaviour:',
      [
        ...behaviour.functions.map(({ summary }) => summary),
        ...behaviour.unknown.map(({ reason, line }) => `Not covered: ${reason} (line ${line}).`),
      ],
      30,
    ),
    ...listRows(
      'New security findings:',
      findings.map(({ severity, title, cwe, line }) => `line ${line}: ${severity} ${title} (${cwe})`),
      20,
    ),
    ...listRows('Structure:', structure, 10),
  ];
  const differences = behaviour.functions.flatMap((each) =>
    each.differences.map((difference) => ({ function: each.function, ...difference })),
  );
  const data = {
    ...judgement,
    language,
    syntax: { valid: !syntaxError, ...(syntaxError && { line: syntaxError.line }) },
    behaviour: { ...behaviour, differences },
    security_issues: findings,
    structural_changes: structural,
  };
  return { text: text.join('\n'), data, outcome: `${judgement.status}, behaviour ${behaviour.verdict}` };
}

export function defineSimulateRefactor(analysis: Analysis): Tool {
  return defineTool({
    name: 'simulate_refactor',
    verb: 'Simulate',
    description:
      'Judge a change without writing or running anything: syntax, structure, new security findings, and whether behaviour is equivalent, differs (with the input and both outcomes) or is unknown. Give original_code or file_path, and new_code or a unified patch.',
    input: z.object({
      original_code: z.string().optional(),
      file_path: z.string().optional().describe('Lets the code use the project’s other files'),
      new_code: z.string().optional(),
      patch: z.string().optional(),
      strict_mode: z.boolean().default(false).describe('Count medium security findings as serious'),
      language: z.string().default('auto'),
    }),
    touches: ({ file_path }) => ({ reads: file_path ? [file_path] : [] }),
    async run({ original_code, file_path, new_code, patch, strict_mode, language }, context) {
      const file = file_path ? await openExisting(file_path, context) : undefined;
      const before = original_code ?? (file && decodeText(file.bytes).text);
      if (before === undefined) throw new LatheError('Give original_code, or file_path.');
      if (new_code === undefined && !patch)
        throw new LatheError('Give new_code, or a unified diff as patch.');
      if (new_code && patch) throw new LatheError('Give new_code or patch, not both.');
      const after = patch ? applyUnifiedPatch(before, patch) : (new_code ?? '');
      const view = file ? { include: [file.path] } : { standalone: true as const };
      return present(
        await analysis.run('simulateRefactor', { before, after, path: file?.path, language }, context, view),
        strict_mode,
      );
    },
  });
}
