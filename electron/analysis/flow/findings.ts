// Turns what the engine hit into findings that people and programs can read.
import { createHash } from 'node:crypto';
import { SEVERITIES, type Finding, type FlowStep } from '../../../shared/security.ts';
import { takeStart } from '../../../shared/text.ts';
import type { ProjectView } from '../index/project-view.ts';
import { showName } from './engine/externals.ts';
import type { Hit } from './engine/machine.ts';
import { hasTokenFormat } from './engine/secrets.ts';
import type { Site, Step } from './engine/taint.ts';
import { loadCatalog } from './models/load.ts';

const MAX_CODE = 200;
const MAX_STEPS = 24;
const ORIGINS = { remote: 'Request data', local: 'Local input', parameter: 'A parameter' };

const hideTexts = (code: string): string => code.replace(/(["'`]).*/s, '$1…');

function quoteLine(project: ProjectView, { file, line }: Site, secretLines: Set<string>): string {
  const code = project.source(file)?.lines(line).trim() ?? '';
  const isSecret = secretLines.has(`${file}:${line}`) || hasTokenFormat(loadCatalog(), code);
  return takeStart(isSecret ? hideTexts(code) : code, MAX_CODE);
}

function listSteps(hit: Hit, what: string): Step[] {
  const last: Step = {
    site: hit.site,
    note: hit.taint ? `Reaches ${showName(hit.name)}` : `This is ${what}`,
  };
  const steps = [last];
  for (let step = hit.taint?.step; step; step = step.previous) {
    const isOnLastLine = step.site.line === hit.site.line && step.site.file === hit.site.file;
    if (!(isOnLastLine && steps.length === 1 && step.previous)) steps.push(step);
  }
  steps.reverse();
  return steps.length > MAX_STEPS
    ? [...steps.slice(0, MAX_STEPS / 2), ...steps.slice(-MAX_STEPS / 2)]
    : steps;
}

function describe(hit: Hit, what: string, first: FlowStep | undefined): string {
  const name = showName(hit.name).replace(/\.?(\[\]|\*)?=$/, '');
  const kind = hit.taint?.origin.kind;
  if (hit.kind === 'secret') return `The value for ${name} is ${what}.`.replace('The value for a ', 'This ');
  if (!kind) return `${name} uses ${what}.`;
  if (kind === 'random') return `A value for ${name} comes from ${what}.`;
  return `${ORIGINS[kind]} from ${first?.file}:${first?.line} reaches ${hit.kind === 'cors' ? 'the allowed origin' : what} through ${name}.`;
}

/** The function's name without the line numbers of anonymous ones, and the code without its layout. */
function spell(project: ProjectView, { file, owner, start, end }: Site): string {
  const code = project
    .text(file)
    ?.slice(start, end)
    .replace(/\s+/g, '')
    .replaceAll('"', "'")
    .replace(/,(?=[)\]}])/g, '');
  return `${owner.replace(/<anonymous:\d+>/g, '')} ${code}`;
}

/** A finding, with what two versions of it have in common even if it has been moved or its line edited. */
export interface Located {
  finding: Finding;
  /** The places where a comment can suppress it. */
  sites: Site[];
  /** From the most exact to the loosest. */
  keys: string[];
}

function locate(project: ProjectView, hit: Hit, secretLines: Set<string>): Located | undefined {
  const kind = loadCatalog().kinds[hit.kind];
  const origin = hit.taint?.origin;
  const severity = origin?.kind === 'local' ? kind.local : kind.severity;
  if (!severity) return undefined;
  const flow = listSteps(hit, kind.what).map(({ site, note }) => ({
    file: project.label(site.file),
    line: site.line,
    column: project.source(site.file)?.columnAt(site.start) ?? 1,
    note,
    code: quoteLine(project, site, secretLines),
  }));
  // A weak generator is mended where it is called, not where its number is used.
  const main = (origin?.kind === 'random' ? flow[0] : flow.at(-1)) as FlowStep;
  // The text of a secret stays out of its fingerprint, from which it could be guessed.
  const sink = hit.kind === 'secret' ? `${hit.site.owner} ${hit.name}` : spell(project, hit.site);
  // Local input is reported once for each sink, by whichever way was found first.
  const entrance = origin?.kind === 'local' ? undefined : origin?.site;
  const source = entrance ? spell(project, entrance) : '';
  const codeOf = (spelling: string): string => spelling.slice(spelling.lastIndexOf(' '));
  const owners = [hit.site, entrance].map((site) => site?.owner.replace(/<anonymous:\d+>/g, ''));
  const finding: Finding = {
    type: kind.type,
    title: kind.title,
    cwe: `CWE-${kind.cwe}`,
    severity,
    confidence: hit.confidence,
    file: main.file,
    line: main.line,
    column: main.column,
    description: describe(hit, kind.what, flow[0]),
    fix: kind.fix,
    source_file: flow[0]?.file ?? main.file,
    sink_file: project.label(hit.site.file),
    flow,
    fingerprint: createHash('sha256').update(`${hit.kind} ${sink} ${source}`).digest('hex').slice(0, 20),
  };
  const loose = [`${codeOf(sink)} ${codeOf(source)}`, `${owners.join()} ${hit.name}`];
  return {
    finding,
    sites: origin ? [hit.site, origin.site] : [hit.site],
    keys: [finding.fingerprint, ...loose.map((key) => `${hit.kind} ${severity} ${key}`)],
  };
}

function compareFindings(a: Finding, b: Finding): number {
  const bySeverity = SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
  return (
    bySeverity ||
    a.file.localeCompare(b.file) ||
    a.line - b.line ||
    b.confidence - a.confidence ||
    a.flow.length - b.flow.length
  );
}

/** One finding for each sink and each function in which input for it arrives, worst first. */
export function listFindings(project: ProjectView, hits: Hit[], threshold: number): Located[] {
  const secretLines = new Set(
    hits.flatMap(({ kind, site }) => (kind === 'secret' ? [`${site.file}:${site.line}`] : [])),
  );
  const all = hits.flatMap((hit) => (hit.confidence >= threshold && locate(project, hit, secretLines)) || []);
  const seen = new Set<string>();
  return all
    .sort((a, b) => compareFindings(a.finding, b.finding))
    .filter(({ finding: { type, file, line }, sites }) => {
      const key = `${type} ${file} ${line} ${type === 'weak_randomness' ? '' : sites[1]?.owner}`;
      return !seen.has(key) && seen.add(key);
    });
}
