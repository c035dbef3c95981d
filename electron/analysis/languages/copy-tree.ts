import type { Tree } from 'web-tree-sitter';
import { LatheError } from '../../../shared/errors.ts';
import { SyntaxNode, type SourceText, type SyntaxTree } from './syntax.ts';

/** Analyses recurse over trees, and this depth leaves each of them room on the stack. */
export const MAX_TREE_DEPTH = 600;

export function copyTree(tree: Tree, source: SourceText): SyntaxTree {
  const cursor = tree.walk();
  const errorOffsets: number[] = [];
  const copy = (parent: SyntaxNode | null, depth: number): SyntaxNode => {
    if (depth > MAX_TREE_DEPTH) {
      throw new LatheError(`nested more than ${MAX_TREE_DEPTH} levels deep`, { code: 'limit' });
    }
    const { nodeType, currentFieldName, nodeIsNamed, startIndex, endIndex } = cursor;
    const field = currentFieldName ?? undefined;
    const node = new SyntaxNode(nodeType, field, nodeIsNamed, startIndex, endIndex, parent, source);
    if (nodeType === 'ERROR' || cursor.nodeIsMissing) errorOffsets.push(startIndex);
    if (cursor.gotoFirstChild()) {
      const children = [];
      do children.push(copy(node, depth + 1));
      while (cursor.gotoNextSibling());
      cursor.gotoParent();
      node.children = children;
    }
    return node;
  };
  try {
    return { rootNode: copy(null, 0), source, errorOffsets };
  } finally {
    cursor.delete();
  }
}
