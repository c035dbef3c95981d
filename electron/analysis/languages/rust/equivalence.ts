import { findAncestor, words, type EquivalenceRules, type NamingRules } from '../equivalence-rules.ts';
import type { SyntaxNode } from '../syntax.ts';
import { findMacro, form, PLAIN_MACROS } from './form.ts';
import { layout, listAttributes } from './layout.ts';

const derivesDebug = (item: SyntaxNode): boolean =>
  item.type === 'struct_item' && /\bDebug\b/.test(listAttributes(item));

const naming: NamingRules = {
  compiled: true,
  reserved: words(`
    abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if impl
    in let loop macro match mod move mut override priv pub ref return self Self static struct super trait true try type
    typeof unsafe unsized use virtual where while yield`),
  readConvention: (name) => (name === 'main' ? name : undefined),
  builtinMembers: words(`
    len is_empty iter iter_mut into_iter next map filter fold sum count min max abs pow get push pop insert remove contains
    clear extend first last take find position trim split join parse chars unwrap expect ok and_then sort reverse zip rev`),
  protocolMembers: words(
    'clone to_string to_owned into from try_into try_from default eq ne cmp partial_cmp hash fmt drop deref as_ref borrow',
  ),
  inertDecorator:
    /^(inline|must_use|allow|expect|warn|deny|cfg\(|doc|test$|cold|track_caller|deprecated|repr|non_exhaustive|should_panic|ignore|derive\((\s*(Debug|Clone|Copy|PartialEq|Eq|PartialOrd|Ord|Hash|Default)\s*,?)*\s*\))/,
  inertBase: /^$/,
  inertModule: /^$/,
  reflection: {
    className: /\btype_name(_of_val)?\b/g,
    nameRead: /\btype_name(_of_val)?\b/g,
    source: /\b(line|column|dbg)!\(|\bLocation::caller\(/g,
  },
  findExposure(token) {
    const { parent, field } = token;
    const macro = findMacro(token);
    if (macro !== undefined && !PLAIN_MACROS.test(macro)) return `the macro ${macro}! can see its name`;
    if (field !== 'name' || !parent) return undefined;
    if (parent.parent?.parent?.type === 'foreign_mod_item') return 'the linker finds it by name';
    return derivesDebug(parent) && parent.childOfType('visibility_modifier')
      ? 'its derived Debug prints its name'
      : undefined;
  },
  describePrinters: ({ parent }) =>
    parent && derivesDebug(parent) ? /\b\w+!(?=\s*\([^]{0,600}?\?\})|\bdbg!|\bDebug::fmt\b/g : undefined,
  isString: ({ type }) => type.endsWith('string_literal'),
  // Only an attribute can turn a string into a name.
  isPrinting: (node) =>
    node.type.endsWith('string_literal') && !findAncestor(node, ({ type }) => type === 'attribute'),
  isRaising: () => false,
};

export const rust: EquivalenceRules = { form, layout, naming };
