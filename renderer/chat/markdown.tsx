/** A model's text. It never becomes HTML, and nothing in it is fetched. */
import './markdown.css';
import { Copy } from 'lucide-react';
import { memo, useDeferredValue, type ReactNode } from 'react';
import ReactMarkdown, { defaultUrlTransform, type Components, type ExtraProps } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { openFile } from '../editor/files.ts';
import { bridge } from '../host/bridge.ts';
import { useTask } from '../host/use-call.ts';
import { attempt, IconButton, toast } from '../ui/index.ts';

const WEB_ADDRESS = /^(https?|mailto):/i;
/** `src/cart.py`, `cart.py:12` or `cart.py#L12`. */
const FILE_PLACE = /^([\w./@-]+\.[a-z]\w*)(?:(?::|#L)(\d+)[\d:L-]*)?$/i;
const MAX_HIGHLIGHTED_LENGTH = 30_000;

function Link({ href = '', children }: { href?: string; children?: ReactNode }): ReactNode {
  const [, path, line] = FILE_PLACE.exec(href) ?? [];
  if (!path && !WEB_ADDRESS.test(href)) return children;
  return (
    <a
      href={href}
      title={href}
      onClick={(event) => {
        event.preventDefault();
        if (path) openFile(path, Number(line) || undefined);
        else attempt(bridge.openExternal(href));
      }}
    >
      {children}
    </a>
  );
}

/** Code in a sentence is a link when it can only be a file: it has a folder or a line. */
function InlineCode({ children }: { children?: ReactNode }): ReactNode {
  const code = <code>{children}</code>;
  return typeof children === 'string' && /[/:]/.test(children) && FILE_PLACE.test(children) ? (
    <Link href={children}>{code}</Link>
  ) : (
    code
  );
}

function CodeBlock({ node }: ExtraProps): ReactNode {
  const element = node?.children.find((child) => child.type === 'element');
  const code = (element?.children.find((child) => child.type === 'text')?.value ?? '').replace(/\n$/, '');
  const language = /language-([^,]+)/.exec(String(element?.properties.className))?.[1];
  const { data: highlight } = useTask(language ?? null, async () =>
    (await import('../editor/highlight.tsx')).loadHighlighter(language ?? ''),
  );
  return (
    <div className="code-block">
      <pre>
        <code>{highlight && code.length <= MAX_HIGHLIGHTED_LENGTH ? highlight(code) : code}</code>
      </pre>
      <IconButton
        icon={Copy}
        label="Copy code"
        onClick={() => attempt(bridge.writeClipboard(code).then(() => toast('Copied.')))}
      />
    </div>
  );
}

const COMPONENTS: Components = {
  a: Link,
  code: InlineCode,
  pre: CodeBlock,
  img: ({ src, alt }) => <Link href={src}>{alt || 'image'}</Link>,
};
const PLUGINS = [remarkGfm];

const keepUrl = (url: string): string => (FILE_PLACE.test(url) ? url : defaultUrlTransform(url));

const Parsed = memo(function Parsed({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={keepUrl}>
      {text}
    </ReactMarkdown>
  );
});

export default function Markdown({ text }: { text: string }): ReactNode {
  // While a long reply streams, typing comes before parsing it again.
  return <Parsed text={useDeferredValue(text)} />;
}
