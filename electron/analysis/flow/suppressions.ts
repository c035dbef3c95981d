// The two ways to silence a finding: a comment, and the baseline.
import path from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import { BASELINE, type Suppression } from '../../../shared/security.ts';
import type { ProjectView } from '../index/project-view.ts';
import type { Located } from './findings.ts';

const MARKER =
  /\b(?:lathe-ignore|nosec)\b(?!-)(?:[:[ ]+((?:(?:CWE-\d+|[a-z]+(?:_[a-z]+)+|xss|xxe|ssrf)\b[, ]*)+))?/i;

interface Comment extends Suppression {
  /** The line that it speaks of: its own, or the next when it stands alone. */
  target: number;
  /** The CWEs and types that it names, in lower case. None means all. */
  names: string[];
  /** The code on the target line. */
  code: string;
}

export function listSuppressingComments(project: ProjectView, file: string): Comment[] {
  return project.remember(`suppressions ${file}`, () => {
    const tree = MARKER.test(project.text(file) ?? '') ? project.tree(file) : undefined;
    const comments: Comment[] = [];
    tree?.rootNode.walk((node) => {
      const match = node.isComment && MARKER.exec(node.text);
      if (!match) return;
      const { source } = tree;
      const before = source.text.slice(source.offsetAt(node.line), node.startIndex).trim();
      const target = before === '' || before === '{' ? node.endLine + 1 : node.line;
      const names = (match[1] ?? '').toLowerCase().split(/[, ]+/).filter(Boolean);
      const code = target === node.line ? before : source.lines(target).trim();
      comments.push({
        file: project.label(file),
        line: node.line,
        text: node.text.trim().slice(0, 200),
        target,
        names,
        code,
      });
    });
    return comments;
  });
}

export function isSuppressedByComment(project: ProjectView, { finding, sites }: Located): boolean {
  const site = (finding.type === 'weak_randomness' ? sites.at(-1) : sites[0]) as Located['sites'][number];
  const lastLine = project.source(site.file)?.lineAt(site.end) ?? site.line;
  return listSuppressingComments(project, site.file).some(
    ({ target, names }) =>
      target >= site.line &&
      target <= lastLine &&
      (names.length === 0 || names.includes(finding.cwe.toLowerCase()) || names.includes(finding.type)),
  );
}

const baselineFile = z.object({ findings: z.array(z.object({ fingerprint: z.string() })) });

export function settingsPath(project: ProjectView, name: string): string {
  return path.join(project.roots[0] ?? '', name);
}

/** The fingerprints of the findings that a project has accepted. One may stand there several times. */
export function parseBaseline(text: string | undefined): string[] {
  if (!text?.trim()) return [];
  const errors: ParseError[] = [];
  const result = baselineFile.safeParse(parse(text, errors, { allowTrailingComma: true }));
  if (result.success && errors.length === 0)
    return result.data.findings.map(({ fingerprint }) => fingerprint);
  const cause = errors[0]
    ? `it is not valid JSON (${printParseErrorCode(errors[0].error)})`
    : 'it needs a list of findings, each with a fingerprint';
  throw new LatheError(
    `${BASELINE} cannot be read: ${cause}. Mend it, or delete it and run \`lathe scan --write-baseline\`.`,
  );
}
