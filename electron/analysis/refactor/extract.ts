/** Turns runs of statements into functions, where nothing but plain values passes in and out. */
import { findReflection } from '../equivalence/mentions.ts';
import type { SourceFile } from '../equivalence/source-file.ts';
import { findAncestor, holds, isJavaScript, nextToken } from '../languages/equivalence-rules.ts';
import { findReferencesIn, NONE, type Binding, type Definition, type Reference } from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';
import type { Language, ShapeRules } from '../languages/language.ts';
import {
  groupBy,
  isAssigned,
  type Extracted,
  type RefactorRules,
  type TextEdit,
} from '../languages/refactor-rules.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { listExtractions } from '../metrics/extraction.ts';
import type { MeasuredFunction } from '../metrics/measure.ts';
import { readIndent, refactorRulesOf, reindent, spanWithComments, splitWords } from './code.ts';
import { covers, type Span } from './draft.ts';
import { findStatement } from './move-group.ts';

/** Shorter runs are easier to read where they are. */
const MIN_LINES = 6;
/** A handler around the run could see its variables half written. */
const GUARDED = /^(try|with|synchronized)_/;

const NEVER_RETURNS =
  /^((panic|unreachable|todo|unimplemented)!|(std::)?process(::|\.)exit\(|while \(true\)|(for|loop) \{)/;

interface Subject {
  file: SourceFile;
  rules: RefactorRules;
  shape: ShapeRules;
  owner: SyntaxNode;
  body: SyntaxNode;
  definition: Definition;
  uses: Map<number, Reference[]>;
}

interface Run extends Span {
  statements: SyntaxNode[];
  block: SyntaxNode;
  returns: boolean;
}

export interface Extraction {
  name: string;
  line: number;
  lines: number;
  edits: TextEdit[];
}

const spanOf = ({ startIndex, endIndex }: SyntaxNode): Span => ({ start: startIndex, end: endIndex });
const isWrite = ({ use }: Reference): boolean => use === 'write' || use === 'declare';

/** Whether a write is sure to have run by the time `offset` is reached. */
function precedes({ file, rules }: Subject, write: Reference, offset: number): boolean {
  if (!isWrite(write)) return false;
  const node = rules.extract.findAssignment(file.root.descendantForIndex(write.offset));
  // A loop's variable has a value throughout its body.
  if (node && node.startIndex > write.offset) return covers(spanOf(node), offset);
  return Boolean(node?.parent && node.endIndex <= offset && offset <= node.parent.endIndex);
}

function isInClosure({ file, definition }: Subject, { scope }: Reference): boolean {
  const { scopes } = file.facts;
  for (let at = scope; at !== NONE && at !== definition.scope; at = scopes[at]?.parent ?? NONE)
    if (scopes[at]?.kind !== 'block' || file.rules.naming.keywords) return true;
  return false;
}

/** A closure would go on seeing the variable of the function that made it, and miss writes to the other. */
function isSharedWithClosure(subject: Subject, run: Run, uses: Reference[]): boolean {
  const [first] = uses.filter((use) => isInClosure(subject, use));
  const writes = uses.filter(isWrite);
  return (
    first !== undefined &&
    (writes.length > 1 || writes.some(({ offset }) => offset > first.offset && covers(run, offset)))
  );
}

type Flow = Pick<Extracted, 'inputs' | 'outputs'>;

/** Adds one variable to the flow. False if passing it by value could change what the code does. */
function traceVariable(subject: Subject, run: Run, index: number, flow: Flow): boolean {
  const { file, rules, shape, body } = subject;
  const { name, kind, offset } = file.facts.bindings[index] as Binding;
  const uses = subject.uses.get(index) ?? [];
  const inside = uses.filter((use) => covers(run, use.offset));
  const isInLoop = findAncestor(
    run.block,
    (node) => node.startIndex >= body.startIndex && shape.loops.includes(node.type),
  );
  const startsValue = (use: Reference): boolean =>
    use.use === 'declare' &&
    rules.extract.findAssignment(file.root.descendantForIndex(use.offset)) !== undefined;
  const isSetInside = inside.every(
    (use) =>
      startsValue(use) ||
      (use.use === 'declare' && !file.rules.naming.keywords) ||
      inside.some((write) => precedes(subject, write, use.offset)),
  );
  if (inside.length === uses.length) return !isInLoop || isSetInside;
  if (!/^(variable|parameter)$/.test(kind)) return false;
  const isWritten = inside.some(isWrite);
  if (isSharedWithClosure(subject, run, uses)) return false;
  const isInput = offset < run.start;
  const type = rules.extract.readType(file.root.descendantForIndex(offset), file.path);
  if (isInput) {
    const isSet =
      kind === 'parameter' ||
      uses.some((write) => write.offset < run.start && precedes(subject, write, run.start));
    if (!isSet || type === undefined) return false;
    flow.inputs.push({ name, type });
  } else if (isInLoop && !isSetInside) return false;
  if (!isWritten || run.returns || !uses.some((use) => use.offset >= run.end || (isInput && isInLoop)))
    return true;
  if (!isInput && !inside.some((write) => precedes(subject, write, run.end))) return false;
  flow.outputs.push({
    name,
    type: type ?? '',
    isNew: !isInput,
    isWrittenLater: uses.some((use) => use.offset >= run.end && isWrite(use)),
  });
  return type !== undefined || file.rules.naming.dynamic === true;
}

/** A compiler knows that nothing runs after such a statement, and would not know it of a call. */
function neverCompletes(node: SyntaxNode | null, subject: Subject): boolean {
  const { isRaising } = subject.file.rules.naming;
  if (!node) return false;
  if (isRaising(node) || NEVER_RETURNS.test(node.text.slice(0, 40))) return true;
  if (/switch|match/.test(node.type))
    return holds(node, (part) => part !== node && neverCompletes(part, subject));
  const alternative = node.childForFieldName('alternative');
  if (alternative)
    return [node.childForFieldName('consequence'), alternative].every((branch) =>
      neverCompletes(branch, subject),
    );
  const isWrapper =
    subject.shape.roles[node.type] === 'block' ||
    /^(else_clause|expression_statement|statement_list)$/.test(node.type);
  return isWrapper && neverCompletes(node.lastNamedChild, subject);
}

function findRun(subject: Subject, line: number, endLine: number, returns: boolean): Run | undefined {
  const { body, shape, rules } = subject;
  let found: Run | undefined;
  body.walk((block) => {
    if (found || block.line > line || block.endLine < endLine) return false;
    const statements =
      shape.roles[block.type] === 'block'
        ? block.namedChildren.filter((node) => node.line >= line && node.endLine <= endLine)
        : [];
    const [first] = statements;
    if (first?.line === line && statements.at(-1)?.endLine === endLine && shape.roles[first.type] !== 'block')
      found = {
        statements,
        block,
        returns,
        start: spanWithComments(first).start,
        end: spanWithComments(statements.at(-1) ?? first).end,
      };
    return (
      !GUARDED.test(block.type) &&
      (block === body || !/^(function|lambda|class)$/.test(shape.roles[block.type] ?? ''))
    );
  });
  const isPinned = (node: SyntaxNode): boolean =>
    rules.extract.isPinned(node) || shape.roles[node.type] === 'await';
  const last = found?.statements.at(-1);
  if (!last || rules.extract.givesValue?.(last) || (!returns && neverCompletes(last, subject)))
    return undefined;
  return found?.statements.some((statement) => holds(statement, isPinned)) ? undefined : found;
}

function chooseName(
  { file, rules, definition }: Subject,
  run: Run,
  { outputs }: Flow,
  taken: Set<string>,
): string {
  const own = splitWords(definition.name);
  const results = outputs.flatMap(({ name }, at) => [...(at > 0 ? ['and'] : []), ...splitWords(name)]);
  const words =
    results.length > 0 ? ['compute', ...results] : run.returns ? ['finish', ...own] : [...own, 'step'];
  for (let count = 1; ; count++) {
    const name = rules.nameFunction(count > 1 ? [...words, String(count)] : words);
    const near = rules.move.sharesFolder ? file.view.files() : [file.path];
    if (!taken.has(name) && !near.some((other) => file.view.text(other)?.includes(name))) return name;
  }
}

function writeExtraction(subject: Subject, run: Run, extracted: Extracted): TextEdit[] | undefined {
  const { file, rules, owner, body } = subject;
  const written = rules.extract.write(extracted);
  const neighbour = rules.extract.staysInClass ? owner : findStatement(file, owner.startIndex);
  if (!written || !neighbour) return undefined;
  const { source, root } = file;
  const outer = readIndent(source, neighbour.startIndex);
  const firstStatement = (body.firstNamedChild ?? body).startIndex;
  const inner =
    outer + (readIndent(source, firstStatement).slice(readIndent(source, owner.startIndex).length) || '  ');
  const code = reindent(root, run, readIndent(source, run.start), inner, file.rules.naming.isString);
  const lines = [
    written.head,
    inner + code,
    written.last && inner + written.last,
    written.foot && outer + written.foot,
  ];
  const helper = lines.filter(Boolean).join('\n');
  // Above, so that it exists by the time that code at the top level runs.
  const { start } = spanWithComments(neighbour);
  // In JavaScript a call, unlike a block, would run on into a statement that opens with a bracket.
  const next = nextToken(run.statements.at(-1) ?? body);
  const isOpen = isJavaScript(file.rules.naming) && /^[([`/+<-]/.test(next?.text ?? '');
  const isGuarded = written.call.endsWith(';') || source.text.slice(run.end, next?.startIndex).includes(';');
  return [
    { start, end: start, text: helper + rules.move.gap + outer },
    { start: run.start, end: run.end, text: written.call + (isOpen && !isGuarded ? ';' : '') },
  ];
}

function openSubject(file: SourceFile, measured: MeasuredFunction): Subject | undefined {
  const { view, path, facts, root } = file;
  const rules = refactorRulesOf(view, path);
  const { shape } = languageOf(path) as Language;
  const owner = root.descendantForIndex(measured.start, measured.end);
  const body = owner.childForFieldName('body');
  const definition = facts.definitions.find(
    ({ scope }) => facts.scopes[scope]?.kind === 'function' && facts.scopes[scope].start === owner.startIndex,
  );
  if (!body || !definition || holds(owner, rules.extract.spoils)) return undefined;
  // The new function stands outside, and so sees only what the whole file does.
  const around = findAncestor(owner, (node) => /^(function|lambda)$/.test(shape.roles[node.type] ?? ''));
  const isOutOfView = ({ binding, form }: Reference): boolean => {
    const scope = facts.scopes[facts.bindings[binding]?.scope ?? 0];
    return (
      form === 'name' &&
      !rules.extract.staysInClass &&
      scope?.kind !== 'module' &&
      (scope?.start ?? 0) < owner.startIndex
    );
  };
  const references = findReferencesIn(facts, owner.startIndex, owner.endIndex);
  const isInNamespace = facts.scopes.some(
    (scope) => scope.kind === 'namespace' && covers(scope, owner.startIndex),
  );
  const isReflected = findReflection(view, [path], file.rules.naming.reflection.scope, ({ startIndex }) =>
    covers(spanOf(owner), startIndex),
  );
  if (
    around ||
    isInNamespace ||
    isReflected ||
    references.some((each) => each.use !== 'declare' && isOutOfView(each))
  )
    return undefined;
  const isOwn = ({ binding, form }: Reference): boolean => {
    const scope = facts.scopes[facts.bindings[binding]?.scope ?? 0];
    return (
      form === 'name' &&
      scope?.kind !== 'module' &&
      scope?.kind !== 'class' &&
      (scope?.start ?? 0) >= owner.startIndex
    );
  };
  const own = references
    .filter(isOwn)
    .map((each): Reference =>
      each.use === 'read' && isAssigned(root.descendantForIndex(each.offset))
        ? { ...each, use: 'write' }
        : each,
    );
  return { file, rules, shape, owner, body, definition, uses: groupBy(own, ({ binding }) => binding) };
}

/** Extracts the best safe runs until the function has at most `maxLines`, or there are no more. */
export function extractFrom(
  file: SourceFile,
  measured: MeasuredFunction,
  maxLines: number,
  taken: Set<string>,
): Extraction[] {
  const subject = openSubject(file, measured);
  if (!subject) return [];
  const chosen: (Extraction & { endLine: number })[] = [];
  let remaining = measured.lines;
  for (const { line, end_line: endLine, returns } of listExtractions(file.view, file.path, measured)) {
    const lines = endLine - line + 1;
    if (remaining <= maxLines) break;
    if (
      lines < MIN_LINES ||
      lines + 3 > Math.max(maxLines, MIN_LINES + 3) ||
      chosen.some((other) => line <= other.endLine && other.line <= endLine)
    )
      continue;
    const run = findRun(subject, line, endLine, returns);
    const flow: Flow = { inputs: [], outputs: [] };
    const touched = [...subject.uses].filter(
      ([, uses]) => run && uses.some(({ offset }) => covers(run, offset)),
    );
    if (!run || !touched.every(([binding]) => traceVariable(subject, run, binding, flow))) continue;
    const name = chooseName(subject, run, flow, taken);
    const edits = writeExtraction(subject, run, {
      ...flow,
      name,
      returns,
      owner: subject.owner,
      definition: subject.definition,
    });
    if (!edits) continue;
    taken.add(name);
    chosen.push({ name, line, endLine, lines, edits });
    remaining -= lines - 1;
  }
  return chosen.sort((a, b) => a.line - b.line);
}
