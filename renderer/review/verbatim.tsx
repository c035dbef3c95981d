import './review.css';
import type { ReactNode } from 'react';

/** Characters that draw nothing, or that reorder the text around them. */
const UNSEEN = /((?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u;

/** All of `text`, with nothing in it that the eye would miss. */
export function Verbatim({ text }: { text: string }): ReactNode {
  return (
    <pre className="approval-text">
      {text
        .split(UNSEEN)
        .map((part, index) =>
          index % 2 === 0 ? (
            part
          ) : (
            <mark key={index}>U+{part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}</mark>
          ),
        )}
    </pre>
  );
}
