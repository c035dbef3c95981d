import { Lexer, Marked, type MarkedToken, type Token, type Tokens } from 'marked';
import { highlight, unescapeHtml } from './highlight.ts';
import { blank, fold, hang, measure, restyle, span, wrap, type Line, type Style } from './lines.ts';

/** The search for the end of an emphasis takes time that grows with the square of a paragraph's length. */
const MAX_EMPHASIS_REACH = 3000;

// Undefined means no match, and false leaves it to the library.
const parser = new Marked({
  tokenizer: {
    // A link's definition stays on show as text, since the link itself may be printed before it arrives.
    def: () => undefined,
    emStrong: (rest) => (rest.length > MAX_EMPHASIS_REACH ? undefined : false),
  },
});

const EMPHASES: Record<string, Style> = { strong: 'bold', em: 'italic', del: 'strike' };
const COLUMN_GAP = 3;
const MIN_COLUMN_WIDTH = 10;

function renderInline(tokens: readonly Token[] = []): Line {
  return (tokens as MarkedToken[]).flatMap((token): Line => {
    switch (token.type) {
      case 'strong':
      case 'em':
      case 'del':
        return restyle(renderInline(token.tokens), EMPHASES[token.type] ?? 'bold');
      case 'codespan':
        return [span(unescapeHtml(token.text), 'cyan')];
      case 'br':
        return [span('\n')];
      case 'link': {
        // The address is always shown, so that a label cannot pass one site off as another.
        const label = restyle(renderInline(token.tokens), 'underline');
        return token.raw.startsWith('[') ? [...label, span(` (${token.href})`, 'dim')] : label;
      }
      case 'text':
      case 'escape':
        return 'tokens' in token ? renderInline(token.tokens) : [span(unescapeHtml(token.text))];
      default:
        return [span(token.raw)];
    }
  });
}

function renderList({ items, ordered, start, loose }: Tokens.List, width: number): Line[] {
  return items.flatMap((item, index) => {
    const bullet = ordered ? `${Number(start) + index}. ` : '- ';
    const marker = span(item.task ? `${bullet}[${item.checked ? 'x' : ' '}] ` : bullet, 'dim');
    const rows = hang([marker], width, (inner) => renderBlocks(item.tokens, inner, item.loose));
    return loose && index > 0 ? [[], ...rows] : rows;
  });
}

/** Takes from the widest column until they fit. Undefined when they cannot. */
function fitColumns(rows: Line[][], width: number): number[] | undefined {
  const widths = (rows[0] ?? []).map((_cell, column) =>
    rows.reduce((widest, row) => Math.min(width, Math.max(widest, measure(row[column] ?? []))), 1),
  );
  const room = width - COLUMN_GAP * (widths.length - 1);
  for (let excess = widths.reduce((sum, one) => sum + one, 0) - room; excess > 0; excess--) {
    const widest = Math.max(...widths);
    if (widest <= MIN_COLUMN_WIDTH) return undefined;
    widths[widths.indexOf(widest)] = widest - 1;
  }
  return widths;
}

function renderTable(table: Tokens.Table, width: number): Line[] {
  const header = table.header.map((cell) => restyle(renderInline(cell.tokens), 'bold'));
  const body = table.rows.map((row) => row.map((cell) => renderInline(cell.tokens)));
  const widths = fitColumns([header, ...body], width);
  if (!widths)
    return body.flatMap((row, index) => [
      ...(index > 0 ? [[]] : []),
      ...row.flatMap((cell, column) => wrap([...(header[column] ?? []), span(': '), ...cell], width)),
    ]);
  function renderRow(cells: Line[]): Line[] {
    const wrapped = cells.map((cell, column) => wrap(cell, widths?.[column] ?? 1));
    return Array.from({ length: Math.max(...wrapped.map((cell) => cell.length)) }, (_row, index) =>
      wrapped.flatMap((cell, column) => {
        const line = cell[index] ?? [];
        const padding = blank((widths?.[column] ?? 0) - measure(line));
        const padded = table.align[column] === 'right' ? [padding, ...line] : [...line, padding];
        return column > 0 ? [span(' │ ', 'dim'), ...padded] : padded;
      }),
    );
  }
  const rule = [span(widths.map((one) => '─'.repeat(one)).join('─┼─'), 'dim')];
  return [...renderRow(header), rule, ...body.flatMap(renderRow)];
}

function renderBlock(token: MarkedToken, width: number): Line[] {
  switch (token.type) {
    case 'heading':
      return wrap(restyle(renderInline(token.tokens), 'bold', token.depth <= 2 ? 'blue' : 'bold'), width);
    case 'code':
      return hang([blank(2)], width, (inner) =>
        fold(highlight(token.text, token.lang?.split(/[\s:]/)[0] ?? ''), inner),
      );
    case 'blockquote': {
      const bar = [span('│ ', 'dim')];
      return hang(bar, width, (inner) => renderBlocks(token.tokens, inner), bar);
    }
    case 'list':
      return renderList(token, width);
    case 'table':
      return renderTable(token, width);
    case 'hr':
      return [[span('─'.repeat(Math.min(width, 40)), 'dim')]];
    case 'paragraph':
    case 'text':
      return wrap('tokens' in token ? renderInline(token.tokens) : [span(token.text)], width);
    default:
      return wrap([span(token.raw.trimEnd())], width);
  }
}

function renderBlocks(tokens: readonly Token[], width: number, isSpaced = true): Line[] {
  const rows = (tokens as MarkedToken[])
    .filter((token) => token.type !== 'space')
    .flatMap((token, index) => [...(isSpaced && index > 0 ? [[]] : []), ...renderBlock(token, width)]);
  return rows.length > 0 ? rows : [[]];
}

export function renderMarkdown(text: string, width: number): Line[] {
  try {
    return renderBlocks(parser.lexer(text), width);
  } catch {
    // Nested deeper than the stack allows.
    return wrap([span(text)], width);
  }
}

/** Splits a reply that is still arriving into the blocks that can no longer change, and the rest. */
export function splitSettled(text: string): [settled: string, rest: string] {
  try {
    // An unfinished line may yet turn out to belong to the block before it.
    const whole = text.slice(0, text.lastIndexOf('\n') + 1);
    const blocks = new Lexer(parser.defaults)
      .blockTokens(whole, [])
      .filter((token) => token.type !== 'space');
    const start = blocks.length > 1 ? whole.lastIndexOf(blocks.at(-1)?.raw.trimEnd() ?? '') : -1;
    return start > 0 ? [text.slice(0, start), text.slice(start)] : ['', text];
  } catch {
    return ['', text];
  }
}
