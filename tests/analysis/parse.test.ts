import { expect, test } from 'vitest';
import type { Node } from 'web-tree-sitter';
import { getParser, parseWithGrammar, startParser } from '../../electron/analysis/languages/grammars.ts';
import type { SyntaxNode } from '../../electron/analysis/languages/syntax.ts';

const SAMPLES = {
  python: `@d\nclass A(B, x=1):\n    "é😀"\n    def f(s, *a, k: int = 2):  # c\n        return [f"{x!r:>{k}}\\n" for x in a if x not in s]\n${' '.repeat(300)}# far\n`,
  javascript:
    'import a, {b as c} from "m"; /* c */ export default class { #p = `x${1}`; static async *g({a = 1}, ...r) { return <b c={/x/g}/>; } }',
  typescript:
    'abstract class A<T extends B[]> implements C { constructor(private x?: T) {} } enum E { A = 1 } type M = { [K in T]?: 1 };',
  tsx: 'const f = <T,>(p: P<T>) => <A.B {...p}>text {p as T}</A.B>;',
  java: 'package a.b; @A(x = 1) record R<T>(int a) { int f() { return switch (a) { case 1, 2 -> 3; default -> { yield 4; } }; } }',
  go: 'package a\nimport b "c"\nfunc (r *R[T]) F(a, b int) (c error) { for i := range a { select { case x := <-c: } } }\n',
  rust: '/// d\n#[a(b)] impl<\'a, T: B> C for D<T> { fn f(&self) -> u8 { m!(a, {b}); match x { A { b, .. } | _ if c => r#"s"# } } }',
};

const own = (node: SyntaxNode): unknown => [
  node.type,
  node.field,
  node.isNamed,
  node.startIndex,
  node.endIndex,
  node.children.map(own),
];
const theirs = (node: Node, field?: string): unknown => [
  node.type,
  field,
  node.isNamed,
  node.startIndex,
  node.endIndex,
  node.children.map((child, index) => theirs(child, node.fieldNameForChild(index) ?? undefined)),
];

test.each(Object.entries(SAMPLES))(
  'the copy of a %s tree is the same as tree-sitter’s own, whole or cut short',
  async (grammar, sample) => {
    await startParser();
    for (const text of [sample, sample.slice(0, 40), sample.slice(9)]) {
      const tree = getParser(grammar).parse(text)!;
      const copy = parseWithGrammar(grammar, text);
      expect(own(copy.rootNode)).toEqual(theirs(tree.rootNode));
      expect(copy.errorOffsets.length > 0).toBe(tree.rootNode.hasError);
      tree.delete();
    }
  },
);

test.each(Object.entries(SAMPLES))(
  'a new version of a %s file gives the tree that it would alone',
  async (grammar, sample) => {
    await startParser();
    const lines = `${sample}\n`.repeat(4).split(/(?<=\n)/);
    const versions = lines.flatMap((line, at) => [
      lines.toSpliced(at, 1),
      lines.toSpliced(at, 0, '\n', line),
      lines.with(at, `    ${line}`),
      lines.with(at, line.replace(/\b[a-fA-F]\b/, 'é_longer')),
      lines.with(at, line.slice(0, -1)),
    ]);
    for (const version of versions.map((each) => each.join(''))) {
      parseWithGrammar(grammar, lines.join(''), 'file');
      const [later, alone] = [parseWithGrammar(grammar, version, 'file'), parseWithGrammar(grammar, version)];
      expect(JSON.stringify(own(later.rootNode))).toBe(JSON.stringify(own(alone.rootNode)));
      expect(later.errorOffsets).toEqual(alone.errorOffsets);
    }
  },
);
