import { words, type EquivalenceRules, type NamingRules } from '../equivalence-rules.ts';
import { form } from './form.ts';
import { layout } from './layout.ts';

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
    className:
      /%[-+# \d.[\]]*T|%#[\d[\]]*v|\breflect\.Type(Of|For)\b|\breflect\.ValueOf\((?=[^]{0,400}?\.Type\(\))|\bgob\.Register\b|\b(xml|gob)\.(Marshal|NewEncoder)/g,
    stack: /\b(FuncForPC|CallersFrames)\(/g,
    source: /\bruntime\.Callers?\(|\blog\.L(short|long)file\b/g,
  },
  findExposure(token) {
    let type = token;
    while (type.parent && /^(generic|qualified)_type$/.test(type.parent.type)) type = type.parent;
    const { parent, field } = type;
    return parent?.type === 'field_declaration' && field === 'type' && !parent.childForFieldName('name')
      ? 'it is embedded, and so also names a field'
      : undefined;
  },
  describeBuildMention(name, kind) {
    const directive = String.raw`^[ \t]*//go:(generate|linkname) .*\b${name}\b`;
    // The linker ignores a flag that names no variable.
    const linkerFlag = String.raw`-X[^]{0,200}?\.${name}=`;
    return new RegExp(kind === 'variable' ? `${directive}|${linkerFlag}` : directive, 'm');
  },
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
