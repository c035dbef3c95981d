/** The text of a function, a class or an instance often has its name. */
import type { ProjectView } from '../index/project-view.ts';
import { findAncestor, isJavaScript, type EquivalenceRules } from '../languages/equivalence-rules.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { locate, type Declared } from './comparison.ts';
import { classOf, declareClass, listKin, type Class } from './kin.ts';
import { findDeclared } from './meanings.ts';
import { findReflection, findToken, listCode, listCodeWith, stemOf } from './mentions.ts';
import {
  describeShowing,
  isFarError,
  isInErrorMessage,
  listNear,
  listReaders,
  placeOf,
  readClassTexts,
  type Named,
} from './named.ts';
import { isSure, judgeReach } from './receivers.ts';
import { listCallees, listResults, readMeaningAt } from './values/callees.ts';
import { followClasses } from './values/follow-definition.ts';
import type { Visit } from './values/follow-value.ts';
import { listOrigins } from './values/origins.ts';
import type { Place } from './values/reads.ts';

/** What the call or the expression that shows a value looks like. */
function spellShowing({ use, node }: Visit): string {
  if (use.kind === 'argument')
    return `${use.call.spelling}${use.call.arguments.some(({ value }) => value.text.includes('%r')) ? ' %r' : ''}`;
  return node.parent?.text ?? '';
}

function showsName({ rules, showing }: Named, visit: Visit): boolean {
  const { use, form, depth, isShown } = visit;
  const isAsked = use.kind === 'member' && depth === 0 && /^(toString|__repr__|__str__)$/.test(use.name);
  if (!isShown && !(isAsked && !isJavaScript(rules.naming))) return false;
  // The default text of a function or an object, which mostly has its address, counts only where it is surely made.
  const isDefault = form === 'function' || (form === 'instance' && !showing.isMeant && showing.by?.test(''));
  if (isDefault && (visit.isGuess || depth === 'any')) return false;
  // A Python collection shows its items by their `repr`.
  const spelling = depth !== 0 && rules.naming.keywords ? 'repr' : spellShowing(visit);
  return form !== 'instance' || showing.by?.test(spelling) === true;
}

/** What a printer that matched at this token is given, if that is one expression. */
function findPrinted(token: SyntaxNode, { passing }: EquivalenceRules): SyntaxNode | undefined {
  if (token.text === 'repr' && token.parent) return passing?.readCall(token.parent)?.arguments[0]?.value;
  return token.type === 'type_conversion' ? (token.parent?.firstNamedChild ?? undefined) : undefined;
}

export function findPrinter(
  view: ProjectView,
  declared: Declared,
  rules: EquivalenceRules,
  named?: Named,
): string | undefined {
  const declaration = findToken(view, declared.file, declared.binding.offset);
  const kin = listKin(view, ...classOf(declared), rules).declared.map(classOf);
  const files = rules.naming.compiled
    ? listCode(view, rules)
    : [...new Set([...listNear(view, declared, rules), ...listCodeWith(view, stemOf(declared.file), rules)])];
  const pattern = declaration && rules.naming.describePrinters?.(declaration, readClassTexts(view, kin));
  const readers = rules.naming.keywords ? listReaders(view, declared, rules) : [];
  const place = findReflection(view, [...new Set([...files, ...readers])], pattern, (token, file) => {
    const node = findPrinted(token, rules);
    if (!node || !named) return files.includes(file) || /^(exc_info|return_exceptions|def)$/.test(token.text);
    return (
      judgeReach(view, named.tracked, { file, node }, 'instance', rules) !== undefined &&
      !isFarError(named, { file, node })
    );
  });
  return place && `${place} may print its name`;
}

/** An object that holds it in a field shows it too, where objects are printed with their fields. */
function findShownHolder(named: Named): string | undefined {
  const { view, rules, tracked, showing } = named;
  for (const { file, binding } of showing.by ? tracked.flow.fields : []) {
    const holder: Class = [file, binding.scope];
    const declared = declareClass(view, holder);
    const own = declared && describeShowing(view, declared, rules);
    const showsFields = own?.isMeant ?? isJavaScript(rules.naming);
    if (!showsFields) continue;
    const { visits, lost } = followClasses(view, [holder], rules);
    const shown = visits.find((visit) => visit.form === 'instance' && showsName(named, visit));
    if (shown) return `${placeOf(view, shown)} prints an object that holds one`;
    if (showing.isMeant && lost.size > 0)
      return `${locate(view, file, binding.offset)} holds one, and may be printed`;
  }
  return undefined;
}

/** Text that is meant to be read, as a dataclass's is, must be known never to be made. */
function checkMeantText({ view, rules, declared, tracked: { flow } }: Named): string | undefined {
  if (flow.lost.size > 0)
    return 'the text of its instances has its name, and not all of them could be followed';
  // A library that builds objects from the types of their fields makes instances that no code names.
  const field = flow.visits.find(
    ({ node, form, use }) =>
      form === 'class' &&
      use.kind === 'dropped' &&
      !findAncestor(node, (each) => rules.passing?.isFunction(each) === true) &&
      findAncestor(node, ({ type }) =>
        /^(class_definition|class_declaration|record_declaration)$/.test(type),
      ),
  );
  if (field) return `${placeOf(view, field)} may hold one, and print its name`;
  const lister =
    flow.fields.length > 0 &&
    findReflection(view, listReaders(view, declared, rules), rules.naming.reflection.fieldListing);
  return lister ? `${lister} may take one out of a field, and print its name` : undefined;
}

export const findShowing = (named: Named): Visit | undefined =>
  named.tracked.flow.visits.find(
    (visit) =>
      showsName(named, visit) &&
      (named.near.has(visit.file) || isSure(visit) || !isInErrorMessage(visit.node, named.rules)),
  );

const PLAIN_EXPRESSION =
  /^(string|template_string|number|true|false|null|undefined|(binary|unary|update)_expression)$/;
const PLAIN_MEMBER =
  /^process\.[\w.]+$|^req(uest)?\.(body|params|query|headers)\b[\w.]*$|\.(length|message|stack|name|method|url)$/;
const PLAIN_CALL =
  /^(String|Number|JSON\.stringify|Math\.\w+|Date\.now)$|\.(join|to(Fixed|\w*String|\w+Case))$/;

function isCaught(view: ProjectView, { file, node }: Place): boolean {
  const declared =
    node.type === 'identifier' && findDeclared(view, readMeaningAt(view, file, node)?.targets[0]);
  return Boolean(
    declared && findToken(view, declared.file, declared.binding.offset)?.parent?.type === 'catch_clause',
  );
}

/** False for a JavaScript expression that gives a number, a string or the like. */
function couldHoldObject(named: Named, place: Place, depth = 0): boolean {
  const { view, rules, tracked } = named;
  return listOrigins(view, place, rules).some(({ file, node }) => {
    if (PLAIN_EXPRESSION.test(node.type) || PLAIN_MEMBER.test(node.text)) return false;
    if (isCaught(view, { file, node }))
      return tracked.hasForeignBase || tracked.flow.visits.some(({ use }) => use.kind === 'raised');
    const call = rules.passing?.readCall(node);
    if (call && PLAIN_CALL.test(call.spelling)) return false;
    const { reach, callees = [] } =
      call?.node.type === 'call_expression' ? listCallees(view, file, call, rules) : {};
    if (reach !== 'complete' || depth > 2) return true;
    return callees.some(({ file: home, definition }) => {
      const results = listResults(view, home, definition, rules);
      return results?.some((result) => couldHoldObject(named, result, depth + 1)) ?? true;
    });
  });
}

/** What is out of sight may be whatever is printed: in JavaScript any instance, and in Python a class. */
function findConsole(named: Named): string | undefined {
  const { view, rules, declared, tracked } = named;
  const { passing, naming } = rules;
  if (!passing || !tracked.flow.lost.has(naming.keywords ? 'class' : 'instance')) return undefined;
  const couldShow = (place: Place): boolean =>
    naming.keywords
      ? place.node.type === 'identifier' && judgeReach(view, tracked, place, 'class', rules) !== undefined
      : couldHoldObject(named, place);
  const place = findReflection(
    view,
    listReaders(view, declared, rules),
    naming.reflection.console,
    (token, file) => {
      const use = passing.readUse(
        token.field === 'object' ? (token.parent ?? token) : passing.findExpression(token),
      );
      return use.kind !== 'called' || use.call.arguments.some(({ value: node }) => couldShow({ file, node }));
    },
  );
  return place && `${place} may print its name`;
}

/** Why the name could be printed, if it could. */
export function checkPrinting(named: Named): string | undefined {
  const { view, rules, declared, showing, form } = named;
  const shown = findShowing(named);
  if (shown)
    return `${placeOf(view, shown)} ${shown.isGuess || shown.depth === 'any' ? 'may print' : 'prints'} its name`;
  if (form === 'function') return undefined;
  return (
    findShownHolder(named) ??
    (showing.isMeant ? checkMeantText(named) : undefined) ??
    findPrinter(view, declared, rules, named) ??
    findConsole(named)
  );
}
