import {
  tabulateMembers,
  words,
  type EquivalenceRules,
  type Lookup,
  type NamingRules,
  type Showing,
} from '../equivalence-rules.ts';
import type { SyntaxNode } from '../syntax.ts';
import { form } from './form.ts';
import { passing } from './passing.ts';
import { hasNativeMethod, isPublic, layout } from './layout.ts';

const INERT_ANNOTATION =
  /^(Override|Deprecated|SuppressWarnings|SafeVarargs|FunctionalInterface|Nullable|Non[Nn]ull|NotNull|CanIgnoreReturnValue|Test|Before\w*|After\w*)\b/;

const COLLECTION_MEMBERS = `
  add addAll addFirst addLast clear compute computeIfAbsent computeIfPresent containsAll containsKey containsValue copyOf
  descendingIterator element ensureCapacity entry entrySet forEach forEachRemaining get getFirst getKey getLast
  getOrDefault getValue hasNext hasPrevious iterator keySet lastIndexOf listIterator merge next nextIndex of ofEntries
  offer offerFirst offerLast parallelStream peek peekFirst peekLast poll pollFirst pollLast pop previous previousIndex
  push put putAll putIfAbsent remove removeAll removeFirst removeFirstOccurrence removeIf removeLast
  removeLastOccurrence replaceAll retainAll reversed set setValue size sort spliterator stream subList toArray trimToSize
  allMatch anyMatch average boxed close collect count distinct dropWhile filter findAny findFirst flatMap forEachOrdered
  limit map mapToDouble mapToInt mapToLong mapToObj max min noneMatch parallel reduce sequential skip sorted sum
  summaryStatistics takeWhile toList getAsDouble getAsInt getAsLong ifPresent ifPresentOrElse isPresent or orElse
  orElseGet orElseThrow getAverage getCount getMax getMin getSum`;

/** The `toString` of an exception has its class's name, and so has that of an object with none of its own. */
function describePrinters({ text: name, parent }: SyntaxNode, family: string): RegExp | undefined {
  if (parent?.type !== 'class_declaration' || /\bString toString\(/.test(family)) return undefined;
  const isError =
    parent.childOfType('superclass') && /\bextends \w*(Exception|Error|Throwable)\b/.test(family);
  const type = name.replaceAll('$', '\\$');
  const variable = isError
    ? String.raw`(?:catch\s*\([^)]*|\b${type}) (\w+)\s*[)=]`
    : String.raw`\b${type} (\w+)\s*=`;
  const show = String.raw`(?:\b(?:print\w*|valueOf|append)\(|\+\s*)`;
  return new RegExp(
    String.raw`${variable}(?=[^]{0,2000}?(?:${show}\1\s*[)+;]|\b\1\.toString\())|${show}new ${type}\([^()]*\)\s*[)+;]|\bnew ${type}\([^()]*\)\.toString\(`,
    'g',
  );
}

function describeShowing({ parent }: SyntaxNode, lineage: string): Showing {
  if (parent?.type === 'record_declaration') return { by: /^/, isMeant: true };
  return parent?.type === 'class_declaration' &&
    (!/\bString toString\(/.test(lineage) || lineage.includes('super.toString('))
    ? { by: /^/ }
    : {};
}

const ACCESSOR = /^(?:get|set|is)([A-Z])(\w*)$/;

const isProperty = (name: string, method: SyntaxNode): boolean =>
  ACCESSOR.test(name) &&
  !method.childOfType('modifiers')?.childOfType('static') &&
  method.childForFieldName('parameters')?.namedChildren.length === Number(name.startsWith('set'));

/** `getMethod` finds only what is public, and with no parameter types only what takes no arguments. */
function readLookup(token: SyntaxNode, { parent: method, text: name }: SyntaxNode): Lookup | undefined {
  if (!method) return {};
  const isInInterface = method.parent?.type === 'interface_body';
  if (token.text === 'newProxyInstance') return isInInterface ? {} : undefined;
  if (/^(Introspector|ObjectMapper)$/.test(token.text)) return isProperty(name, method) ? {} : undefined;
  const call = token.parent ? passing.readCall(token.parent) : undefined;
  if (!call) return {};
  const finder = call.name?.text ?? '';
  const [key, second] = call.arguments.map(({ value }) => value);
  if (finder.startsWith('find')) return { key: second };
  const isVisible = finder.includes('Declared') || isPublic(method) || isInInterface;
  if (!isVisible || (call.arguments.length === 1 && method.childForFieldName('parameters')?.firstNamedChild))
    return undefined;
  return { subject: call.receiver, needsClass: true, ...(key ? { key } : { listing: call.node }) };
}

const naming: NamingRules = {
  forbidsShadowing: true,
  describePrinters,
  describeShowing,
  readLookup,
  listAliases(method) {
    const [, initial, rest] = ACCESSOR.exec(method) ?? [];
    return initial ? [initial.toLowerCase() + rest] : [];
  },
  libraryMembers: tabulateMembers(
    ['Comparable', 'compareTo'],
    ['Runnable', 'run'],
    ['java.io.Flushable', 'flush'],
    ['java.util.concurrent.Callable', 'call'],
    ['java.util.function.Supplier', 'get'],
    ['java.util.function.Consumer', 'accept andThen'],
    ['java.util.function.Function', 'apply andThen compose identity'],
    ['java.util.function.Predicate', 'test and or negate not isEqual'],
    ['AutoCloseable java.io.Closeable', 'close'],
    ['Iterable java.util.Iterator', 'iterator forEach spliterator hasNext next remove forEachRemaining'],
    [
      'Exception RuntimeException IllegalArgumentException IllegalStateException java.io.IOException',
      `getMessage getLocalizedMessage getCause initCause printStackTrace fillInStackTrace getStackTrace setStackTrace
       addSuppressed getSuppressed`,
    ],
    [
      'java.util.List java.util.ArrayList java.util.Map java.util.HashMap java.util.Set java.util.HashSet java.util.Collection',
      COLLECTION_MEMBERS,
    ],
  ),
  reserved: words(`
    _ abstract assert boolean break byte case catch char class const continue default do double else enum extends false
    final finally float for goto if implements import instanceof int interface long native new null package private
    protected public return short static strictfp super switch synchronized this throw throws transient true try void
    volatile while`),
  findSubject(token) {
    const call = token.text === 'getClass' ? token.parent : token.parent?.childForFieldName('object');
    if (call?.childForFieldName('name')?.text !== 'getClass') return undefined;
    const subject = call.childForFieldName('object');
    return !subject || subject.type === 'this' ? 'own class' : subject;
  },
  readConvention: (name, isMember) =>
    /^(main|serialVersionUID|serialPersistentFields|CREATOR)$/.test(name)
      ? name
      : (isMember ? /^test/ : /^Test|Tests?$/).exec(name)?.[0],
  builtinMembers: words(
    'length getClass wait notify notifyAll charAt substring indexOf trim isEmpty contains split replace startsWith endsWith toUpperCase toLowerCase append name ordinal getMessage',
  ),
  protocolMembers: words(
    'toString equals hashCode clone finalize readObject writeObject readResolve writeReplace readObjectNoData values valueOf',
  ),
  inertDecorator: INERT_ANNOTATION,
  inertBase: /(^|\.)(Object|Serializable|Cloneable)$/,
  inertModule: /^$/,
  reflection: {
    members:
      /\.get(Declared)?Method(s\(|\((?!\s*"\w+"\s*[,)]))|\bIntrospector\b|\bObjectMapper\b|\bnewProxyInstance\(|\.find(Static|Virtual|Special)\(/g,
    className:
      /\bforName\((?!\s*"[\w.$]+"\s*\))|\bnew Object(In|Out)putStream\b|::getClass\b|get(Declaring)?Class\(\)\s*(\)\s*;|\+)/g,
    nameRead: /\.get(Simple|Canonical|Type)?Name\(\)|::get(Simple|Canonical|Type)Name\b|\bClass::getName\b/g,
    loaders: /\b(forName|loadClass)\((?!\s*"[\w.$]+"\s*[,)])|\bServiceLoader\.load/g,
    fieldListing: /\.(get(Declared)?Fields?|findStatic(Getter|VarHandle))\(/g,
    typeListing:
      /\.get(Generic\w+|Type|Superclass|Interfaces|(Declared)?Classes|(Return|Component|Raw)Type|(Parameter|Exception)Types|(Declaring|Enclosing)Class|ActualTypeArguments|PermittedSubclasses)\(|\bannotationType\(/g,
    caught: /\w+(?=\s*\))(?<=\bcatch\s*\([^()]*)/g,
    parameterName: /\.getParameters\(\)/g,
    stack: /\.get(MethodName|ClassName|EnclosingMethod)\(/g,
    source: /\.getStackTrace\(\)\[|\bStackWalker\b/g,
  },
  findExposure({ parent, field }, kind) {
    if (field === 'name' && parent && hasNativeMethod(parent)) return 'native code is found by its name';
    const annotations = field === 'name' ? (parent?.childOfType('modifiers')?.namedChildren ?? []) : [];
    const reader = annotations.find(({ text }) => !INERT_ANNOTATION.test(text.slice(1)));
    return reader && kind === 'parameter' ? `${reader.text} can read its name` : undefined;
  },
  isString: ({ type }) => type === 'string_literal',
  isPrinting: (node) =>
    node.type === 'method_invocation' &&
    /^(System\.(out|err)|log(ger)?)$/i.test(node.childForFieldName('object')?.text ?? ''),
  isRaising: ({ type }) => type === 'throw_statement',
};

export const java: EquivalenceRules = { form, layout, naming, passing };
