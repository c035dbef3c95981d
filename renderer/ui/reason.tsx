import type { ReactNode } from 'react';

/** The gate and the analyses quote commands and code in backticks. */
export function Reason({ text }: { text: string }): ReactNode {
  return text.split(/(?<=^|\s)`(.+?)`(?=$|[\s;])/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span key={index} className="mono">
        {part}
      </span>
    ),
  );
}
