import type { Gap } from '../../../shared/security.ts';
import type { ProjectView } from '../index/project-view.ts';

/** The gap that a syntax error leaves in what was read of a file, if it has one. */
export function listSyntaxGaps(project: ProjectView, file: string): Gap[] {
  const [line] = project.facts(file)?.errorLines ?? [];
  const reason = `syntax error at line ${line}; the code around it may have been missed`;
  return line ? [{ file: project.label(file), reason }] : [];
}
