/** Decides what a request to move takes along, and in which form the move is offered. */
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import { rulesOf, type SourceFile } from '../equivalence/source-file.ts';
import type { ProjectView } from '../index/project-view.ts';
import type { JobContext } from '../jobs/job.ts';
import { findAncestor } from '../languages/equivalence-rules.ts';
import { NONE } from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';
import type { Language } from '../languages/language.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { findWhole, openSource, refactorRulesOf, refusal } from './code.ts';
import { findDefinition } from './find-symbol.ts';
import { addOwnHelpers, completeGroup, findStatement, listNamesOf } from './move-group.ts';
import { moveMembers } from './move-members.ts';
import { moveStatements, type MoveInput } from './move.ts';
import type { Refactoring } from './outcome.ts';

/** More than this is a decision about the design, which is the caller's to make. */
const MAX_SHARED_LINES = 200;

function chooseStatements(project: ProjectView, source: SourceFile, input: MoveInput): SyntaxNode[] {
  const seeds = [input, ...input.alongWith.map((name) => ({ path: input.path, name }))].map((each) => {
    const definition = findDefinition(project, each, true);
    const statement = findStatement(source, definition.nameOffset) as SyntaxNode;
    const isOwnStatement =
      definition.parent === NONE &&
      definition.start <= statement.startIndex &&
      source.rules.layout.initialisation === 'folder';
    const staysInPackage = isOwnStatement && path.dirname(input.destination) === path.dirname(source.path);
    const isTopLevel =
      source.facts.bindings[definition.binding]?.scope === 0 && definition.name !== 'default';
    const { roles } = (languageOf(source.path) as Language).shape;
    const isConditional = findAncestor(
      findWhole(source.root, definition),
      ({ type }) => roles[type] === 'block',
    );
    if ((isTopLevel && !isConditional) || staysInPackage) return statement;
    throw refusal(
      `${definition.qualifiedName} is not a top-level definition with a name of its own. Move what holds it instead.`,
    );
  });
  return completeGroup(source, seeds);
}

const isRefusal = (error: unknown): error is LatheError =>
  error instanceof LatheError && /^(unsafe|cycle)$/.test(error.code ?? '');

const isVerified = (result: Refactoring | LatheError): result is Refactoring & { verdict: 'mechanical' } =>
  !(result instanceof LatheError) && result.verdict === 'mechanical';

/** The first form that verifies, or else the first that can be made, or else the first refusal. */
async function moveInBestForm(
  source: SourceFile,
  statements: SyntaxNode[],
  destination: string,
  [keepsUsers = false, ...others]: boolean[],
): Promise<Refactoring | LatheError> {
  const first = await moveStatements(source, statements, destination, keepsUsers).catch((error: unknown) => {
    if (isRefusal(error)) return error;
    throw error;
  });
  if (others.length === 0 || isVerified(first)) return first;
  const next = await moveInBestForm(source, statements, destination, others);
  return isVerified(next) || (first instanceof LatheError && !(next instanceof LatheError)) ? next : first;
}

async function moveTopLevel(input: MoveInput, project: ProjectView): Promise<Refactoring> {
  const source = openSource(project, input.path);
  const { namesFileAfterType, forward } = refactorRulesOf(project, source.path).move;
  const asked = chooseStatements(project, source, input);
  const ownName = namesFileAfterType
    ? `${listNamesOf(source, asked)[0]}${path.extname(source.path)}`
    : path.basename(source.path);
  const destination = path.extname(input.destination)
    ? input.destination
    : path.join(input.destination, ownName);
  if (destination === source.path)
    throw new LatheError(`${input.name} is already in ${project.label(destination)}.`);
  if (rulesOf(destination) !== source.rules)
    throw new LatheError(
      `${project.label(destination)} is not in the language of ${project.label(source.path)}.`,
    );

  if (input.keepsUsers && !forward)
    throw new LatheError('This language has no way to re-export a name, so leave out keep_reexport.');
  // Changing what a user imports can change what it loads. Then the old module keeps offering the name.
  const forms = input.keepsUsers || !forward ? [input.keepsUsers] : [false, true];
  const result = await moveInBestForm(source, asked, destination, forms);
  if (!(result instanceof LatheError)) return result;
  if (result.code !== 'cycle') throw result;

  const own = addOwnHelpers(source, asked);
  const withOwn = own.length > asked.length ? await moveInBestForm(source, own, destination, forms) : result;
  if (!(withOwn instanceof LatheError)) return withOwn;
  const needed = completeGroup(source, asked, () => true);
  const shared = needed.filter((node) => !own.includes(node));
  const lines = shared.reduce((sum, { line, endLine }) => sum + endLine - line + 1, 0);
  const withShared =
    shared.length > 0 && lines <= MAX_SHARED_LINES
      ? await moveInBestForm(source, needed, destination, forms)
      : withOwn;
  if (isVerified(withShared)) return withShared;
  throw withOwn;
}

export async function moveSymbol(input: MoveInput, { project }: JobContext): Promise<Refactoring> {
  const source = openSource(project, input.path);
  const { members } = refactorRulesOf(project, input.path).move;
  const isMember = members && findDefinition(project, input, true).parent !== NONE;
  return isMember ? moveMembers(source, input, members) : moveTopLevel(input, project);
}
