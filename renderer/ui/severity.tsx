import type { ReactNode } from 'react';

export function SeverityLabel({ severity }: { severity: string }): ReactNode {
  return <span className={`severity ${severity}`}>{severity}</span>;
}
