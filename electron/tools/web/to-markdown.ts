import TurndownService from 'turndown';
import { strikethrough, tables, taskListItems } from 'turndown-plugin-gfm';

const NOT_CONTENT =
  /^(script|style|noscript|template|svg|iframe|object|canvas|nav|button|select|dialog|head)$/i;

/** The little of a DOM element that is used here. Code on Node has no DOM types. */
interface PageNode {
  nodeName: string;
  className: unknown;
  textContent: string | null;
  firstElementChild: PageNode | null;
  parentElement: PageNode | null;
  getAttribute(name: string): string | null;
  hasAttribute(name: string): boolean;
}

type Addition = [matches: (node: PageNode) => boolean, write: (content: string, node: PageNode) => string];

function writeCode(node: PageNode): string {
  const code = (node.textContent ?? '').replace(/\n$/, '');
  const classes = [node.firstElementChild, node, node.parentElement].map((near) => String(near?.className));
  const language = /\b(?:language|lang|highlight-source)-([\w+#]+)/.exec(classes.join(' '))?.[1] ?? '';
  const longest = (code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `\n\n${fence}${language}\n${code}\n${fence}\n\n`;
}

/** Of a page that marks its main part, only that part. Links are made absolute. */
export function toMarkdown({ html, url }: { html: string; url: string }): {
  title: string;
  markdown: string;
} {
  const main: string[] = [];
  let [title, base] = ['', url];
  function locate(node: PageNode, attribute: string): string | undefined {
    const written = node.getAttribute(attribute) ?? '#';
    const address = written.startsWith('#') ? undefined : URL.parse(written, base);
    return address && /^(https?|mailto):$/.test(address.protocol) ? address.href : undefined;
  }
  const named = (name: string) => (node: PageNode) => node.nodeName === name;

  // Of those that match a node, the last is used.
  const additions: Addition[] = [
    [named('PRE'), (_content, node) => writeCode(node)],
    [
      named('A'),
      (content, node) => {
        const [text, address] = [content.trim().replace(/\s*\n\s*/g, ' '), locate(node, 'href')];
        return address && text ? `[${text}](${address})` : text.replace(/^[#¶]$/, '');
      },
    ],
    [
      named('IMG'),
      (_content, node) => {
        const [text, address] = [node.getAttribute('alt')?.trim(), locate(node, 'src')];
        return text && address ? `![${text}](${address})` : (text ?? '');
      },
    ],
    [
      (node) => /^T[DH]$/.test(node.nodeName),
      (content, node) =>
        `${node.parentElement?.firstElementChild === node ? '| ' : ' '}${content
          .trim()
          .replace(/\s*\n\s*/g, ' ')
          .replaceAll('|', '\\|')} |`,
    ],
    [
      (node) => node.nodeName === 'MAIN' || node.getAttribute('role') === 'main',
      (content) => {
        main.push(content);
        return `\n\n${content}\n\n`;
      },
    ],
    [(node) => NOT_CONTENT.test(node.nodeName) || node.hasAttribute('hidden'), () => ''],
    [
      named('TITLE'),
      (_content, node) => {
        title ||= node.textContent?.trim() ?? '';
        return '';
      },
    ],
  ];

  const written = /<base\s[^>]{0,500}?href=["']?([^"'\s>]+)/i.exec(html.slice(0, 20_000))?.[1];
  base = (written && URL.parse(written, url)?.href) || url;
  const service = new TurndownService({ headingStyle: 'atx', bulletListMarker: '-', hr: '---' });
  // The reader is a model, to which `snake\_case` is only harder to quote.
  service.escape = (text) => text;
  service.addRule('plain table', { filter: 'table', replacement: (content) => `\n\n${content}\n\n` });
  service.use([tables, strikethrough, taskListItems]);
  for (const [index, [matches, write]] of additions.entries())
    service.addRule(String(index), {
      filter: (node: unknown) => matches(node as PageNode),
      replacement: (content, node: unknown) => write(content, node as PageNode),
    });
  const whole = service.turndown(html);
  const chosen = main.reduce((longest, part) => (part.length > longest.length ? part : longest), '');
  return { title, markdown: (chosen.trim() || whole).trim() };
}
