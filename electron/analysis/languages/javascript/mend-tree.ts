/** Valid TypeScript that the grammar cannot read. */
import { SyntaxNode, type SyntaxTree } from '../syntax.ts';

/** The last character of the margin of a line that starts with type parameters. */
const MARGIN = /[ \t](?=<\s*(?:\/\/.*\s*)?(?:const )?[A-Z]\w*\s*(?:[,=]|extends\b|>\())(?<=\n[ \t]+)/g;

/** False for the first member, and after one that has its semicolon. */
function followsMember(text: string, offset: number): boolean {
  let above = text.slice(0, offset).trimEnd();
  for (;;) {
    const line = above.lastIndexOf('\n') + 1;
    const comment = above.endsWith('*/')
      ? above.lastIndexOf('/*')
      : /^\s*\/\//.test(above.slice(line))
        ? line
        : -1;
    if (comment < 0) return !/([{;,(:|&=]|=>)$/.test(above.slice(-2));
    above = above.slice(0, comment).trimEnd();
  }
}

function findSeparator(root: SyntaxNode, offset: number): SyntaxNode | undefined {
  const token = root.descendantForIndex(offset);
  const startsSignature = root.descendantForIndex(offset + 1).parent?.parent?.type === 'call_signature';
  return token.type === ';' && startsSignature ? token : undefined;
}

/**
 * A generic call signature may start a line with nothing to end the member above it. The grammar takes its `<` for
 * that member's type arguments, so the text is parsed again with semicolons in its margins. `parse` reads such text,
 * and gives nodes of the original.
 */
export function mendSignatures(tree: SyntaxTree, parse: (text: string) => SyntaxTree): SyntaxTree {
  const { text } = tree.source;
  let offsets = [...text.matchAll(MARGIN)]
    .map(({ index }) => index)
    .filter((offset) => followsMember(text, offset));
  for (let attempt = 0; attempt < 2 && offsets.length > 0; attempt++) {
    const chosen = new Set(offsets);
    const mended = parse(text.replace(MARGIN, (space, offset: number) => (chosen.has(offset) ? ';' : space)));
    const separators = offsets.flatMap((offset) => findSeparator(mended.rootNode, offset) ?? []);
    if (separators.length === offsets.length) {
      for (const token of separators)
        if (token.parent) token.parent.children = token.parent.children.filter((child) => child !== token);
      return mended.errorOffsets.length < tree.errorOffsets.length ? mended : tree;
    }
    offsets = separators.map(({ startIndex }) => startIndex);
  }
  return tree;
}

/** The grammar knows `export type {…}` but not `export type * from`, and reads the keyword there as an error. */
export function mendTypeExports(tree: SyntaxTree): SyntaxTree {
  const errorOffsets = tree.errorOffsets.filter((offset) => {
    const keyword = tree.rootNode.descendantForIndex(offset);
    const error = keyword.type === 'ERROR' ? keyword : keyword.parent;
    const statement = error?.parent;
    const isKeyword = error?.type === 'ERROR' && error.text === 'type' && statement?.children[1] === error;
    if (!isKeyword || statement.type !== 'export_statement' || !statement.children[2]?.text.startsWith('*'))
      return true;
    const { startIndex, endIndex, source } = error;
    statement.children = statement.children.with(
      1,
      new SyntaxNode('type', undefined, false, startIndex, endIndex, statement, source),
    );
    return false;
  });
  return { ...tree, errorOffsets };
}
