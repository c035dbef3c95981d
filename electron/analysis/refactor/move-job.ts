import type { JobContext } from '../jobs/job.ts';
import { NONE } from '../languages/facts.ts';
import { openSource, refactorRulesOf } from './code.ts';
import { findDefinition } from './find-symbol.ts';
import { moveMembers } from './move-members.ts';
import { moveTopLevel, type MoveInput } from './move.ts';
import type { Refactoring } from './outcome.ts';

export async function moveSymbol(input: MoveInput, { project }: JobContext): Promise<Refactoring> {
  const source = openSource(project, input.path);
  const { members } = refactorRulesOf(project, input.path).move;
  const isMember = members && findDefinition(project, input, true).parent !== NONE;
  return isMember ? moveMembers(source, input, members) : moveTopLevel(input, project);
}
