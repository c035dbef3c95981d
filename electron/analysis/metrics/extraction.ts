/** Finds the runs of statements that would best become functions of their own. */
import type { Extraction } from '../../../shared/health.ts';
import type { ProjectView } from '../index/project-view.ts';
import { findReferencesIn, type Facts, type Reference } from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';
import type { Language } from '../languages/language.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { countDecisions, type MeasuredFunction } from './measure.ts';

const LINES = { least: 4, most: 30, largestShare: 0.75 };
const MAX_INPUTS = 5;
const MAX_OUTPUTS = 2;
const MAX_SUGGESTIONS = 3;

interface Statement {
  node: SyntaxNode;
  decisions: number;
  returns: boolean;
  /** It yields, or jumps out of a loop around it, and so can only run where it is. */
  isPinned: boolean;
}

interface Subject {
  language: Language;
  measured: MeasuredFunction;
  facts: Facts;
  /** The references to each of the function's variables and parameters. */
  uses: Map<number, Reference[]>;
}

function describeStatement(language: Language, statement: SyntaxNode): Statement {
  const { roles, loops } = language.shape;
  const described = {
    node: statement,
    decisions: countDecisions(language, statement),
    returns: false,
    isPinned: false,
  };
  statement.walk((node) => {
    const role = node.isNamed ? roles[node.type] : undefined;
    if (role === 'return') described.returns = true;
    if (role === 'yield' || role === 'anchored') described.isPinned = true;
    if (role === 'jump') {
      let outer = node;
      while (outer !== statement && outer.parent && !loops.includes(outer.type)) outer = outer.parent;
      described.isPinned ||= !loops.includes(outer.type) || node.firstNamedChild !== null;
    }
    return role !== 'function' && role !== 'lambda';
  });
  return described;
}

function findOutermostLoop({ language, measured }: Subject, node: SyntaxNode): SyntaxNode | undefined {
  let loop: SyntaxNode | undefined;
  for (let outer = node.parent; outer && outer.startIndex > measured.start; outer = outer.parent) {
    if (language.shape.loops.includes(outer.type)) loop = outer;
  }
  return loop;
}

const isWrite = ({ use }: Reference): boolean => use === 'write' || use === 'declare';

function traceVariables(
  subject: Subject,
  first: SyntaxNode,
  end: number,
): Pick<Extraction, 'inputs' | 'outputs'> {
  const start = first.startIndex;
  const loop = findOutermostLoop(subject, first);
  const [inputs, outputs]: [string[], string[]] = [[], []];
  for (const binding of new Set(
    findReferencesIn(subject.facts, start, end).map((reference) => reference.binding),
  )) {
    const uses = subject.uses.get(binding) ?? [];
    const [earliest] = uses;
    if (!earliest) continue;
    const isInput = earliest.offset < start;
    // In a loop, what one round writes the next can read, anywhere in the loop.
    const readAgainFrom = isInput && loop && earliest.offset < loop.startIndex ? loop.startIndex : end;
    const isWritten = uses.some((use) => use.offset >= start && use.offset < end && isWrite(use));
    if (isInput) inputs.push(earliest.name);
    if (isWritten && uses.some(({ offset }) => offset >= readAgainFrom)) outputs.push(earliest.name);
  }
  return { inputs, outputs };
}

function listCandidates(subject: Subject, block: SyntaxNode, isBody: boolean): Extraction[] {
  const { language, measured } = subject;
  const documentation = isBody && block.parent ? language.shape.findDocumentation?.(block.parent) : undefined;
  const statements = block.namedChildren
    .filter((node) => node !== documentation)
    .map((node) => describeStatement(language, node));
  const maxLines = Math.min(LINES.most, measured.lines * LINES.largestShare);
  const candidates: Extraction[] = [];
  statements.forEach(({ node: first }, index) => {
    let [complexity, returns] = [0, false];
    for (let at = index; at < statements.length; at++) {
      const last = statements[at] as Statement;
      const lines = last.node.endLine - first.line + 1;
      if (last.isPinned || lines > maxLines) break;
      complexity += last.decisions;
      returns ||= last.returns;
      // A run that may return can move only if nothing comes after it.
      const endsFunction =
        (isBody && at === statements.length - 1) || language.shape.roles[last.node.type] === 'return';
      if (lines < LINES.least || (returns && !endsFunction)) continue;
      const { inputs, outputs } = traceVariables(subject, first, last.node.endIndex);
      candidates.push({
        line: first.line,
        end_line: last.node.endLine,
        inputs,
        outputs: returns ? [] : outputs,
        complexity,
        returns,
      });
    }
  });
  return candidates.filter(
    ({ inputs, outputs }) => inputs.length <= MAX_INPUTS && outputs.length <= MAX_OUTPUTS,
  );
}

function groupUses(facts: Facts, { start, end }: MeasuredFunction): Map<number, Reference[]> {
  const uses = new Map<number, Reference[]>();
  for (const reference of findReferencesIn(facts, start, end)) {
    const binding = facts.bindings[reference.binding];
    const scope = binding && facts.scopes[binding.scope];
    if (
      !scope ||
      scope.kind === 'class' ||
      scope.kind === 'module' ||
      scope.start < start ||
      binding.kind === 'type'
    )
      continue;
    if (!uses.get(reference.binding)?.push(reference)) uses.set(reference.binding, [reference]);
  }
  return uses;
}

const worthOf = ({ line, end_line, complexity, inputs, outputs }: Extraction): number =>
  end_line - line + 2 * complexity - 2 * inputs.length - 4 * outputs.length;

/** Every run that could be extracted, the best first. */
export function listExtractions(
  project: ProjectView,
  file: string,
  measured: MeasuredFunction,
): Extraction[] {
  const [language, facts] = [languageOf(file), project.facts(file)];
  const root = project.tree(file)?.rootNode.descendantForIndex(measured.start, measured.end);
  const body = root?.childForFieldName('body');
  if (!language || !facts || !body) return [];
  const subject = { language, measured, facts, uses: groupUses(facts, measured) };
  const candidates: Extraction[][] = [];
  body.walk((node) => {
    const role = language.shape.roles[node.type];
    if (role === 'block')
      candidates.push(
        listCandidates(
          subject,
          node,
          node.endLine === body.endLine && (node === body || node.parent === body),
        ),
      );
    return role !== 'function' && role !== 'class';
  });
  return candidates.flat().sort((a, b) => worthOf(b) - worthOf(a));
}

/** They do not overlap, and come in the order of their lines. */
export function suggestExtractions(
  project: ProjectView,
  file: string,
  measured: MeasuredFunction,
): Extraction[] {
  const chosen: Extraction[] = [];
  for (const candidate of listExtractions(project, file, measured)) {
    const overlaps = chosen.some(
      ({ line, end_line }) => candidate.line <= end_line && line <= candidate.end_line,
    );
    if (!overlaps && chosen.length < MAX_SUGGESTIONS && worthOf(candidate) > 0) chosen.push(candidate);
  }
  return chosen.sort((a, b) => a.line - b.line);
}

export function describeExtractions(extractions: Extraction[]): string {
  const sentences = extractions.map(({ line, end_line, inputs, outputs, returns }) => {
    const result = returns
      ? ', and return its result'
      : outputs.length > 0
        ? ` that returns ${outputs.join(' and ')}`
        : '';
    const parameters = inputs.length > 0 ? `of (${inputs.join(', ')})` : 'without parameters';
    return `Move lines ${line}-${end_line} into a function ${parameters}${result}.`;
  });
  return sentences.join(' ');
}
