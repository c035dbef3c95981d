/** Colours code with the terminal's own palette, so that it suits light and dark themes alike. */
import { span, type Line, type Span, type Style } from './lines.ts';

const MAX_HIGHLIGHTED_LENGTH = 30_000;

const STYLES: Record<string, Style> = {
  keyword: 'magenta',
  'selector-tag': 'magenta',
  name: 'magenta',
  string: 'green',
  regexp: 'green',
  addition: 'green',
  deletion: 'red',
  number: 'yellow',
  literal: 'yellow',
  symbol: 'yellow',
  title: 'blue',
  section: 'blue',
  attr: 'cyan',
  attribute: 'cyan',
  built_in: 'cyan',
  type: 'cyan',
  variable: 'cyan',
  comment: 'dim',
  meta: 'dim',
};
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#x27': "'", '#39': "'" };

let highlighter: typeof import('./highlighter.mjs').highlighter | undefined;

/** Code is plain until this has resolved. */
export async function loadHighlighter(): Promise<void> {
  ({ highlighter } = await import('./highlighter.mjs'));
}

/** Both libraries that read text for us hand it back escaped for HTML. */
export function unescapeHtml(html: string): string {
  return html.replace(/&(amp|lt|gt|quot|#x27|#39);/g, (_entity, name: string) => ENTITIES[name] ?? '');
}

export function highlight(code: string, language: string): Line {
  if (!highlighter?.getLanguage(language) || code.length > MAX_HIGHLIGHTED_LENGTH) return [span(code)];
  const html = highlighter.highlight(code, { language, ignoreIllegals: true }).value;
  const open: (Style | undefined)[] = [];
  const spans: Span[] = [];
  for (const [piece, scope = ''] of html.matchAll(/<span class="(?:hljs-)?(\w*)[^>]*>|<\/span>|[^<]+/g)) {
    const style = open.at(-1);
    if (piece === '</span>') open.pop();
    else if (piece.startsWith('<')) open.push(STYLES[scope]);
    else spans.push(span(unescapeHtml(piece), ...(style ? [style] : [])));
  }
  return spans;
}
