/** Shows the user what a project's own files would do, before they trust them. */
import { createHash } from 'node:crypto';
import { describeError, LatheError } from '../../shared/errors.ts';
import type { TrustItem, TrustReport } from '../../shared/protocol/safety.ts';
import { describeRuns, listProjectPluginFolders, readPlugin } from '../config/plugins.ts';
import { isLatheItself, readServerFile } from '../config/server-files.ts';
import { readSensitiveSettings, type SettingsSources } from '../config/settings.ts';
import {
  listDifferences,
  readTrustRecord,
  recordTrust,
  takeFingerprint,
  TRUST_KINDS,
  type Fingerprint,
  type TrustKind,
} from '../config/trust.ts';
import { readProjectHooks } from './hooks/hook-files.ts';
import { readProjectRules } from './rules/rule-files.ts';

interface Description {
  title: string;
  /** Without this, the files speak for themselves. With it, files that have no effects need no trust. */
  listEffects?(sources: SettingsSources, root: string, files: string[]): string[];
}

const DESCRIPTIONS: Record<TrustKind, Description> = {
  settings: {
    title: 'Settings',
    listEffects: (sources, root) =>
      Object.entries(readSensitiveSettings(sources, root)?.values ?? {}).map(
        ([key, value]) => `${key}: ${JSON.stringify(value)}`,
      ),
  },
  permissions: {
    title: 'Rules that allow without asking',
    listEffects: (_sources, root) =>
      readProjectRules(root)
        .filter((rule) => rule.behavior === 'allow')
        .map((rule) => `${rule.tool}: ${rule.pattern}`),
  },
  hooks: {
    title: 'Hooks, which run outside the sandbox',
    listEffects: (_sources, root) =>
      readProjectHooks(root).map(
        ({ event, matcher, command }) => `${event}${matcher ? ` (${matcher})` : ''}: ${command}`,
      ),
  },
  mcp: {
    title: 'MCP servers, which run outside the sandbox',
    listEffects: (_sources, root, files) =>
      files
        .flatMap((file) => readServerFile(root, file))
        .filter((entry) => !isLatheItself(entry))
        .map(({ name, config }) => `${name}: ${JSON.stringify(config)}`),
  },
  skills: { title: 'Skills' },
  subagents: { title: 'Subagents' },
  plugins: {
    title: 'Plugins, whose hooks and servers run outside the sandbox',
    listEffects: (_sources, root) =>
      listProjectPluginFolders(root).flatMap((folder) => {
        const plugin = readPlugin(folder, false);
        const runs = describeRuns(plugin);
        return (runs.length > 0 ? runs : ['instructions only']).map((run) => `${plugin.name}: ${run}`);
      }),
  },
  security: { title: 'Security models and policies, which run nothing and are used either way' },
  memory: { title: 'Memory and workspace folders to import' },
};

function inspect(
  sources: SettingsSources,
  root: string,
): { report: TrustReport; prints: Record<string, Fingerprint> } {
  const record = readTrustRecord(sources.home, root);
  const prints: Record<string, Fingerprint> = {};
  const items = TRUST_KINDS.flatMap((kind): TrustItem | [] => {
    const description = DESCRIPTIONS[kind];
    const trusted = record?.kinds[kind];
    const waiting = Object.keys(trusted ?? {}).length > 0 ? 'changed' : 'new';
    const item = { kind, title: description.title };
    try {
      const print = takeFingerprint(root, kind);
      const files = Object.keys(print);
      const effects = description.listEffects?.(sources, root, files);
      const differences = listDifferences(print, trusted);
      prints[kind] = print;
      if ((effects ?? files).length === 0) return [];
      const state = differences.length > 0 ? waiting : 'trusted';
      return { ...item, state, effects: effects ?? [], files: state === 'trusted' ? files : differences };
    } catch (error) {
      return { ...item, state: waiting, effects: [], files: [], fault: describeError(error) };
    }
  });
  return {
    prints,
    report: {
      root,
      items,
      digest: createHash('sha256')
        .update(JSON.stringify([root, prints]))
        .digest('hex'),
    },
  };
}

export function reportTrust(sources: SettingsSources, root: string): TrustReport {
  return inspect(sources, root).report;
}

/** Trusts what the report with this digest showed, less anything that had a fault. */
export function grantTrust(sources: SettingsSources, root: string, digest: string): void {
  const { report, prints } = inspect(sources, root);
  if (report.digest !== digest)
    throw new LatheError("The project's files changed after they were shown. Look at them again.", {
      code: 'stale',
    });
  recordTrust(sources.home, root, prints);
}
