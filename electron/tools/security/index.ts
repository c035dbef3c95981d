import { z } from 'zod';
import { plural } from '../../../shared/text.ts';
import { loadCatalog } from '../../analysis/flow/models/load.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import { toInfo, type ToolRegistry } from '../registry.ts';
import { defineDependencyScan } from './dependencies.ts';
import type { Osv } from './osv.ts';
import { defineIntegrityCheck, definePolicyCheck } from './policies.ts';
import { defineEvaporationScan, defineFileScan, defineProjectScan, defineSinkDetection } from './scans.ts';

const FOLLOWED = ['python', 'javascript', 'typescript', 'java', 'go'];

export interface SecurityDependencies {
  analysis: Analysis;
  registry: ToolRegistry;
  home: string;
  openOsv(this: void): Promise<Osv>;
}

function defineCapabilities(registry: ToolRegistry): Tool {
  return defineTool({
    name: 'get_capabilities',
    verb: 'Capabilities',
    description:
      'What this installation can do: its tools, languages and kinds of security finding, or one tool with its arguments.',
    input: z.object({
      tier: z.string().nullish().describe('Has no effect'),
      tool_name: z.string().nullish(),
    }),
    touches: () => ({}),
    async run({ tier, tool_name }, { warn }) {
      if (tier) warn('tier was ignored: Lathe has no tiers, and every tool is available.');
      const wanted = tool_name ? await registry.get(tool_name) : undefined;
      const tools = (await registry.list()).filter(({ tool }) => !wanted || tool === wanted).map(toInfo);
      const findings = Object.values(loadCatalog().kinds).map(({ type, title, cwe, severity }) => ({
        type,
        title,
        cwe: `CWE-${cwe}`,
        severity,
      }));
      const languages = { parsed: [...FOLLOWED, 'rust'], data_flow: FOLLOWED };
      const overview = [
        `Tools: ${tools.map(({ name }) => name).join(', ')}`,
        `Languages: ${languages.parsed.join(', ')}. Data is followed through all but Rust.`,
        `Security findings: ${findings.map(({ title, cwe }) => `${title} (${cwe})`).join(', ')}`,
      ];
      return {
        text: tool_name ? JSON.stringify(tools[0]) : overview.join('\n'),
        data: {
          tool_count: tools.length,
          tools: tool_name ? tools : tools.map(({ name, description }) => ({ name, description })),
          languages,
          security_findings: findings,
        },
        outcome: plural(tools.length, 'tool'),
      };
    },
  });
}

export function securityTools({ analysis, registry, home, openOsv }: SecurityDependencies): Tool[] {
  return [
    defineFileScan(analysis),
    defineProjectScan(analysis),
    defineSinkDetection(analysis),
    defineEvaporationScan(analysis),
    defineDependencyScan(analysis, openOsv),
    definePolicyCheck(analysis),
    defineIntegrityCheck(home),
    defineCapabilities(registry),
  ];
}
