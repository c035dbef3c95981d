import path from 'node:path';
import {
  holds,
  words,
  type EquivalenceRules,
  type LayoutRules,
  type LoadEffect,
  type NamingRules,
} from '../equivalence-rules.ts';
import type { SyntaxNode } from '../syntax.ts';
import { form } from './form.ts';

const PLATFORMS = words(`
  aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris wasip1 windows zos
  386 amd64 arm arm64 loong64 mips mipsle mips64 mips64le ppc64 ppc64le riscv64 s390x wasm test`);
const PURE_CALL = /^(errors\.New|regexp\.MustCompile)\(("[^"]*"|`[^`]*`)\)$/;

/** What the name of a file says about when it is built. */
function readConstraints(file: string): string[] {
  const name = path.basename(file, '.go');
  const suffixes = name.split('_').slice(1).slice(-3);
  const last = suffixes.findLastIndex((suffix) => !PLATFORMS.has(suffix));
  const isIgnored = /^[_.]/.test(name) || /[\\/](testdata|_[^\\/]*)[\\/]/.test(file);
  return [...suffixes.slice(last + 1), ...(isIgnored ? ['ignored'] : [])];
}

function isConstant(node: SyntaxNode): boolean {
  if (node.type === 'call_expression') return PURE_CALL.test(node.text);
  const isKey =
    node.parent?.parent?.type === 'keyed_element' && node.parent.parent.firstNamedChild === node.parent;
  return (node.type !== 'identifier' || node.field === 'name' || isKey) && node.children.every(isConstant);
}

function readEffect(statement: SyntaxNode): LoadEffect {
  if (statement.type === 'package_clause') return 'preamble';
  if (statement.type === 'var_declaration') return isConstant(statement) ? 'none' : 'runs';
  if (statement.type === 'import_declaration') return 'fence';
  return statement.type === 'function_declaration' && statement.childForFieldName('name')?.text === 'init'
    ? 'runs'
    : 'none';
}

const layout: LayoutRules = {
  initialisation: 'folder',
  refusesUnusedImports: true,
  readEffect,
  mayReorder: () => false,
  readLinkage(statement) {
    if (statement.type !== 'import_declaration') return undefined;
    const specifiers = (statement.childOfType('import_spec_list') ?? statement).namedChildren;
    return specifiers.some(({ text }) => text === '"C"') ? undefined : { specifiers, hoisted: true };
  },
  describeSetting(statement, { path: file, header, facts }) {
    const name = statement.childForFieldName('name')?.text ?? '';
    const isRooted =
      statement.type === 'method_declaration' || /^(main|init)$|^(Test|Benchmark|Example|Fuzz)/.test(name);
    const embeds = statement.source.text.includes('//go:embed') && statement.type === 'var_declaration';
    const usesC = holds(statement, (node) => node.field === 'operand' && node.text === 'C');
    const place = (isRooted || embeds) && `${path.dirname(file)} ${facts.package}`;
    return [...readConstraints(file), ...header, place, usesC && file].join(' ');
  },
  seesPrivate: (from, file) => path.dirname(from) === path.dirname(file),
  checkPlace({ path: file, facts, header }, host) {
    const siblings =
      host.filesIn(path.dirname(file))?.filter((other) => other.endsWith('.go') && other !== file) ?? [];
    const packages = siblings.map((other) => host.facts(other)?.package?.replace(/_test$/, ''));
    const own = facts.package?.replace(/_test$/, '');
    if (siblings.length === 0)
      return own === 'main' || own === path.basename(path.dirname(file))
        ? undefined
        : 'its package is not named after its folder';
    return header.length > 0 || packages.includes(own)
      ? undefined
      : 'its package differs from that of the files beside it';
  },
  isStandard: (module) => !module.split('/')[0]?.includes('.'),
};

const naming: NamingRules = {
  compiled: true,
  reserved: words(`
    break case chan const continue default defer else fallthrough for func go goto if import interface map package range
    return select struct switch type var nil true false iota`),
  readConvention(name, isMember) {
    if (/^(main|init|TestMain|_)$|^Example/.test(name)) return name;
    return (
      /^(Test|Benchmark|Fuzz)(?![a-z])/.exec(name)?.[0] ??
      (isMember && /^\p{Lu}/u.test(name) ? 'exported' : undefined)
    );
  },
  builtinMembers: words(''),
  protocolMembers: words(`
    String GoString Format Error Unwrap Is As Len Less Swap Push Pop Read Write Close Seek ReadAt WriteAt ReadFrom WriteTo
    WriteString ReadByte WriteByte ReadRune Flush ServeHTTP RoundTrip MarshalJSON UnmarshalJSON MarshalText UnmarshalText
    MarshalBinary UnmarshalBinary MarshalXML UnmarshalXML MarshalYAML UnmarshalYAML GobEncode GobDecode Scan Value Set Get
    Type Lock Unlock Timeout Temporary IsZero LogValue Open Stat Name Deadline Done Err Handle Enabled IsBoolFlag`),
  inertDecorator: /^$/,
  inertBase: /^(sync\.\w+|string|int\d*|uint\d*|float\d+|bool|byte|rune)$/,
  inertModule: /^(fmt|math|errors|strconv|sort|slices|maps|unicode(\/\w+)?)$/,
  reflection: {
    members: /\.(MethodByName|NumMethod)\(|\brpc\.Register/g,
    className: /%[-+# \d.[\]]*T|%#[\d[\]]*v|\breflect\.Type(Of|For)\b|\bgob\.Register\b|\bxml\.Marshal/g,
    stack: /\b(FuncForPC|CallersFrames)\(/g,
    modulePath: /%[-+# \d.[\]]*T|%#[\d[\]]*v|\breflect\.Type(Of|For)\b|\bgob\.Register\b|\bFuncForPC\(/g,
    source: /\bruntime\.Callers?\(/g,
  },
  findExposure: ({ parent, field }) =>
    parent?.type === 'field_declaration' && field === 'type' && !parent.childForFieldName('name')
      ? 'it is embedded, and so also names a field'
      : undefined,
  isString: ({ type }) => type.endsWith('string_literal'),
  isPrinting: (node) =>
    node.type === 'call_expression' &&
    /^(fmt\.F?[Pp]rint\w*|log\.\w+|[tb]\.(Run|Error|Fatal|Log|Skip)f?|println)$/.test(
      node.firstNamedChild?.text ?? '',
    ),
  isRaising: (node) =>
    node.type === 'call_expression' &&
    /^(panic|fmt\.Errorf|errors\.New|t\.(Error|Fatal)f?)$/.test(node.firstNamedChild?.text ?? ''),
};

export const go: EquivalenceRules = { form, layout, naming };
