import picomatch from 'picomatch';
import type { Gap } from '../../../shared/security.ts';
import { listSyntaxGaps } from '../flow/gaps.ts';
import type { ProjectView } from '../index/project-view.ts';
import { resolverOf, type Target } from '../index/resolver.ts';
import type { JobContext } from '../jobs/job.ts';
import type { Policy, PolicyRule } from './policy.ts';

export interface Violation {
  rule: PolicyRule;
  file: string;
  line: number;
  message: string;
}

type Ban = Policy['banned_calls'][number];
type Found = Omit<Violation, 'file'>;

const plain = (name: string): string => name.replace(/^node:/, '').replaceAll('::', '.');

/** `*` in a ban stands for any text. */
function findBan(bans: Ban[], names: string[], label: string): Ban | undefined {
  return bans.find(({ name, except }) => {
    const pattern = new RegExp(
      `^${plain(name)
        .split('*')
        .map((part) => part.replace(/[^\w\s]/g, '\\$&'))
        .join('.*')}$`,
    );
    return names.some((one) => pattern.test(plain(one))) && !picomatch(except, { dot: true })(label);
  });
}

const explain = (what: string, { name, message }: Ban): string =>
  `${what} ${name} is banned${message ? `: ${message}` : '.'}`;

function nameTarget(project: ProjectView, target: Target): string[] {
  if (target.kind !== 'binding') return target.kind === 'external' ? [target.name] : [];
  const facts = project.facts(target.file);
  const definition = facts?.definitions[facts.bindings[target.binding]?.definition ?? -1];
  return definition ? [`${project.label(target.file)}:${definition.qualifiedName}`] : [];
}

function checkCalls(project: ProjectView, file: string, bans: Ban[]): Found[] {
  const references = bans.length > 0 ? (project.facts(file)?.references ?? []) : [];
  return references.flatMap(({ use, name, form, offset }, index) => {
    if (use !== 'call') return [];
    const names = resolverOf(project)
      .resolve(file, index)
      .targets.flatMap((target) => nameTarget(project, target));
    const ban = findBan(bans, form === 'member' ? [...names, `.${name}`] : names, project.label(file));
    return ban
      ? {
          rule: 'banned_calls',
          line: project.source(file)?.lineAt(offset) ?? 1,
          message: explain('Calling', ban),
        }
      : [];
  });
}

function checkImports(project: ProjectView, file: string, bans: Ban[]): Found[] {
  return (project.facts(file)?.imports ?? []).flatMap(({ module, name, line }) => {
    const full = plain(name ? `${module}.${name}` : module);
    // A ban covers all that is inside the module.
    const parents = [...full.matchAll(/[./]/g)].map(({ index }) => full.slice(0, index));
    const ban = findBan(bans, [full, ...parents], project.label(file));
    return ban ? { rule: 'banned_imports', line, message: explain('Importing', ban) } : [];
  });
}

function checkLimits(project: ProjectView, file: string, limits: Policy['limits']): Found[] {
  const metrics = Object.keys(limits).length > 0 ? project.get('metrics', file) : undefined;
  const measures = (metrics?.functions ?? []).flatMap(({ name, line, complexity, lines, parameters }) => [
    {
      rule: 'complexity' as const,
      line,
      value: complexity,
      what: `${name} has a complexity of ${complexity}`,
    },
    { rule: 'function_lines' as const, line, value: lines, what: `${name} has ${lines} lines` },
    { rule: 'parameters' as const, line, value: parameters, what: `${name} has ${parameters} parameters` },
  ]);
  const whole = {
    rule: 'file_lines' as const,
    line: 1,
    value: metrics?.lines ?? 0,
    what: `The file has ${metrics?.lines} lines`,
  };
  return [whole, ...measures]
    .filter(({ rule, value }) => value > (limits[rule] ?? Infinity))
    .map(({ rule, line, what }) => ({ rule, line, message: `${what}; the limit is ${limits[rule]}.` }));
}

export function checkPolicy(
  { paths, policy }: { paths: string[]; policy: Policy },
  { project, isOutOfTime, progress }: JobContext,
): { violations: Violation[]; files_checked: number; skipped: Gap[] } {
  const files = [...new Set(paths.flatMap(project.filesUnder))];
  const late: string[] = [];
  const violations = files.flatMap((file, index) => {
    progress('Checking files', index, files.length);
    if (isOutOfTime()) {
      late.push(file);
      return [];
    }
    const found = [
      ...checkImports(project, file, policy.banned_imports),
      ...checkCalls(project, file, policy.banned_calls),
      ...checkLimits(project, file, policy.limits),
    ];
    const unique = new Map(
      found.map((one) => [`${one.line} ${one.message}`, { ...one, file: project.label(file) }]),
    );
    return [...unique.values()].sort((a, b) => a.line - b.line);
  });
  const skipped = [
    ...project.listSkipped(files),
    ...late.map((file) => ({ file: project.label(file), reason: 'the time ran out' })),
  ];
  const broken = files.flatMap((file) => (late.includes(file) ? [] : listSyntaxGaps(project, file)));
  return { violations, files_checked: files.length - skipped.length, skipped: [...skipped, ...broken] };
}
