/** The places where tree-sitter-bash and Bash read the same text differently. Such text is never vouched for. */
import type { SyntaxNode, SyntaxTree } from '../../analysis/languages/syntax.ts';

const QUOTED = ['raw_string', 'ansi_c_string', 'comment'];
const HOLDS_TEXT = ['string', 'heredoc_body', 'heredoc_redirect', 'expansion'];
const ONE_LINE =
  /^((declaration_|unset_)?command|(file|herestring)_redirect|redirected_statement|variable_assignments?)$/;

export function isQuotedHeredoc(redirect: SyntaxNode): boolean {
  return /['"\\]/.test(redirect.childOfType('heredoc_start')?.text ?? '');
}

const dropEscapes = (text: string): string => text.replace(/\\./gs, '');

/** The parts of a node's text that belong to none of its children. */
function listGaps({ children, source, startIndex, endIndex }: SyntaxNode): string[] {
  const starts = [startIndex, ...children.map((child) => child.endIndex)];
  return starts.map((start, index) => source.text.slice(start, children[index]?.startIndex ?? endIndex));
}

/** Inside `"${x:-'…'}"` single quotes do not quote. */
function isInExpansion(node: SyntaxNode): boolean {
  return (
    node.parent !== null &&
    (node.parent.type === 'expansion' || (node.parent.type === 'concatenation' && isInExpansion(node.parent)))
  );
}

function checkHeredoc(redirect: SyntaxNode): string | undefined {
  const marker = redirect.childOfType('heredoc_start')?.text.replace(/['"\\]/g, '');
  const end = redirect.childOfType('heredoc_end');
  const strip = (line: string): string => (redirect.childOfType('<<-') ? line.replace(/^\t+/, '') : line);
  const body = redirect.childOfType('heredoc_body')?.text ?? '';
  const lines = (isQuotedHeredoc(redirect) ? body : body.replaceAll('\\\n', '')).split('\n');
  const lastLine = end && strip(redirect.source.lines(end.line));
  const isSound = lastLine === marker && !lines.some((line) => strip(line) === marker);
  return isSound ? undefined : 'a here-document with an unclear end';
}

function checkGaps(node: SyntaxNode): string | undefined {
  const gaps = listGaps(node);
  if (gaps.some((gap) => /`|\$\(/.test(dropEscapes(gap)))) return 'a command inside other text';
  if (node.children.length === 0) {
    const isSplit = node.type === 'word' && !isInExpansion(node) && /\n/.test(dropEscapes(node.text));
    return isSplit ? 'a line that starts with a backslash' : undefined;
  }
  if (HOLDS_TEXT.includes(node.type)) return undefined;
  // A backslash and a line end with no blank beside them join two words into one.
  const isOdd = (gap: string): boolean =>
    /^(\\\n)+$/.test(gap) || /[^ \t\n]/.test(gap.replaceAll('\\\n', ''));
  // The grammar drops the dash of `python3 - <<EOF`, which only says to read the input.
  const isDash = (gap: string, index: number): boolean =>
    /^ +- *$/.test(gap) && node.children[index]?.type === 'heredoc_redirect';
  if (gaps.some((gap, index) => isOdd(gap) && !isDash(gap, index))) return 'an unusual blank or line end';
  const spansLines = ONE_LINE.test(node.type) && gaps.some((gap) => dropEscapes(gap).includes('\n'));
  return spansLines ? 'an unusual blank or line end' : undefined;
}

function checkNode(node: SyntaxNode): string | undefined {
  if (node.type === 'comment' && /[^\s;&|()]/.test(node.source.text.charAt(node.startIndex - 1)))
    return 'a # inside a word';
  if (QUOTED.includes(node.type) && !isInExpansion(node)) return undefined;
  if (node.text.startsWith('`') && /\\[`$\\]/.test(node.text)) return 'escapes inside backticks';
  if (!node.isNamed) return undefined;
  return (node.type === 'heredoc_redirect' ? checkHeredoc(node) : undefined) ?? checkGaps(node);
}

/** Names the first thing in the script that may not be what it was parsed as. */
export function findBlindSpot({ rootNode, errorOffsets }: SyntaxTree): string | undefined {
  if (errorOffsets.length > 0) return 'syntax that could not be parsed';
  if (rootNode.source.text.includes('$\\\n')) return 'a line break after a $';
  let found: string | undefined;
  rootNode.walk((node) => {
    if (found || (node.type === 'heredoc_body' && node.parent && isQuotedHeredoc(node.parent))) return false;
    found = checkNode(node);
    return true;
  });
  return found;
}
