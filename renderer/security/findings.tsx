import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { VList, type VListHandle } from 'virtua';
import type { Finding } from '../../shared/security.ts';
import { SeverityLabel } from '../ui/index.ts';
import { moveInList } from '../ui/keys.ts';
import { FindingDetail } from './finding-detail.tsx';

const ROW_HEIGHT = 28;
const keyOf = ({ fingerprint, line }: Finding): string => `${fingerprint} ${line}`;

export function Findings({ findings }: { findings: Finding[] }): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const list = useRef<VListHandle>(null);
  const position = Math.max(
    0,
    findings.findIndex((finding) => keyOf(finding) === chosen),
  );
  const selected = findings[position];

  function move(event: KeyboardEvent): void {
    const next = moveInList(event.key, position, findings.length) ?? -1;
    const finding = findings[next];
    if (!finding) return;
    event.preventDefault();
    setChosen(keyOf(finding));
    list.current?.scrollToIndex(next, { align: 'nearest' });
  }

  return (
    <div className="column grow">
      <VList
        ref={list}
        data={findings}
        className="security-list"
        role="listbox"
        aria-label="Security findings"
        tabIndex={0}
        onKeyDown={move}
        aria-activedescendant={`security-finding-${position}`}
        keepMounted={[position]}
        style={{ height: `min(${findings.length * ROW_HEIGHT}px, 28%)` }}
      >
        {(finding, index) => (
          <div
            key={index}
            id={`security-finding-${index}`}
            role="option"
            aria-selected={finding === selected}
            className="security-row"
            style={{ height: ROW_HEIGHT }}
            onClick={() => setChosen(keyOf(finding))}
          >
            <SeverityLabel severity={finding.severity} />
            <span className="truncate">{finding.title}</span>
            <span className="muted truncate">
              {finding.file}:{finding.line}
            </span>
          </div>
        )}
      </VList>
      {selected && <FindingDetail key={keyOf(selected)} finding={selected} />}
    </div>
  );
}
