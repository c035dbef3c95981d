import { statSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import { plural } from '../../../shared/text.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import {
  DEFAULT_POLICY,
  hasRules,
  POLICY_FILE,
  POLICY_RULES,
  policySchema,
} from '../../analysis/policy/policy.ts';
import { readJsonFile } from '../../config/json-file.ts';
import { listDifferences, readTrustRecord, takeFingerprint, TRUST_KINDS } from '../../config/trust.ts';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import { isInside } from '../../files/workspace.ts';
import { listRows, warnOfUnused } from '../intel/inputs.ts';
import { warnOfUnchecked } from './describe.ts';

export function definePolicyCheck(analysis: Analysis): Tool {
  return defineTool({
    name: 'code_policy_check',
    verb: 'Policy',
    description: `Checks files and folders against the banned calls, banned imports and metric limits in ${POLICY_FILE}.`,
    input: z.object({
      paths: z.array(z.string()).min(1),
      rules: z.array(z.enum(POLICY_RULES)).nullish().describe('Only these'),
      compliance_standards: z.array(z.string()).nullish().describe('Has no effect'),
      generate_report: z.boolean().default(false).describe('Adds a Markdown report'),
      report_config: z.unknown().optional().describe('Has no effect'),
    }),
    touches: ({ paths }) => ({ reads: paths }),
    async run({ rules, compliance_standards, report_config, ...input }, context) {
      const { workspace, warn } = context;
      warnOfUnused({ compliance_standards, report_config }, context);
      const own = readJsonFile([path.join(workspace.root, POLICY_FILE)], policySchema)?.value;
      if (!own) warn(`There is no ${POLICY_FILE}, so the default policy was used.`);
      const isEmpty = own !== undefined && !hasRules(own);
      if (isEmpty) warn(`${POLICY_FILE} has no rules, so nothing was checked.`);
      const paths = input.paths.map(workspace.resolve);
      const missing = paths.find(
        (one) => !statSync(one, { throwIfNoEntry: false }) && !context.files.pending.get(one),
      );
      if (missing) throw new LatheError(`${workspace.label(missing)} does not exist.`, { code: 'not-found' });
      const folders = paths.filter((one) => statSync(one, { throwIfNoEntry: false })?.isDirectory());
      const view = {
        include: paths.filter((one) => !folders.includes(one)),
        folder: folders.find((one) => !workspace.rootOf(one)) ?? folders[0],
      };
      const found = await analysis.run(
        'checkPolicy',
        { paths, policy: own ?? DEFAULT_POLICY },
        context,
        view,
      );
      warnOfUnchecked({ skipped: found.skipped, limits: [] }, context);
      if (found.files_checked === 0) warn('No source file was checked.');
      const violations = found.violations.filter(({ rule }) => !rules?.length || rules.includes(rule));
      const outcome = plural(violations.length, 'violation');
      const heading = `${outcome} in ${plural(found.files_checked, 'file')}.`;
      const rows = violations.map(({ file, line, message }) => `${file}:${line} ${message}`);
      return {
        text: [heading, ...listRows('', rows, 80)].join('\n'),
        data: {
          ...found,
          passed:
            !isEmpty && violations.length === 0 && found.skipped.length === 0 && found.files_checked > 0,
          policy: own ? POLICY_FILE : 'default',
          violation_count: violations.length,
          violations,
          ...(input.generate_report && {
            report: ['# Policy check', '', heading, '', ...rows.map((row) => `- ${row}`)].join('\n'),
          }),
        },
        outcome,
      };
    },
  });
}

export function defineIntegrityCheck(home: string): Tool {
  return defineTool({
    name: 'verify_policy_integrity',
    verb: 'Policy',
    description:
      "Says whether the project's rules, hooks, policies and other settings are byte for byte what the user trusted.",
    input: z.object({
      policy_dir: z.string().nullish().describe('Only the files in this folder of the project'),
      manifest_source: z.string().default('file').describe('Has no effect'),
    }),
    touches: ({ policy_dir }) => ({ reads: [policy_dir ?? '.'] }),
    run({ policy_dir, manifest_source }, { workspace, warn }) {
      const { root } = workspace;
      if (manifest_source !== 'file')
        warn('manifest_source was ignored: the hashes are those that `lathe trust` recorded.');
      const folder = workspace.resolve(policy_dir ?? '.');
      if (!isInside(root, folder)) throw new LatheError('policy_dir must be inside the project.');
      const record = readTrustRecord(home, root);
      const files = TRUST_KINDS.flatMap((kind) => {
        const [current, trusted = {}] = [takeFingerprint(root, kind), record?.kinds[kind]];
        const differing = new Set(listDifferences(current, trusted));
        return Object.keys({ ...trusted, ...current }).map((file) => {
          const state = !differing.has(file)
            ? 'trusted'
            : !current[file]
              ? 'removed'
              : trusted[file]
                ? 'changed'
                : 'new';
          return { file, kind, state };
        });
      }).filter(({ file }) => isInside(folder, path.join(root, file)));
      const differences = files.filter(({ state }) => state !== 'trusted');
      const status =
        files.length === 0
          ? 'no policies'
          : differences.length === 0
            ? 'verified'
            : record
              ? 'changed'
              : 'never trusted';
      const text = {
        'no policies': 'There are no rules, hooks or policies to verify.',
        verified: `All ${plural(files.length, 'file')} are as they were trusted.`,
        changed: 'These differ from what was trusted. `lathe trust` shows them to the user.',
        'never trusted': 'These have never been trusted. `lathe trust` shows them to the user.',
      }[status];
      return Promise.resolve({
        text: [
          text,
          ...listRows(
            '',
            differences.map(({ file, state }) => `${file}: ${state}`),
            60,
          ),
        ].join('\n'),
        data: {
          verified: differences.length === 0,
          status,
          policies_verified: files.length - differences.length,
          trusted_at: record ? new Date(record.trustedAt).toISOString() : null,
          files,
        },
        outcome: status,
      });
    },
  });
}
