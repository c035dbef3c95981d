import {
  Box,
  Braces,
  ChevronDown,
  ChevronRight,
  Hash,
  Parentheses,
  Shapes,
  Type,
  type LucideIcon,
} from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { VList, type VListHandle } from 'virtua';
import type { OutlineEntry } from '../../shared/protocol/analysis.ts';
import { openFile, useFiles } from '../editor/files.ts';
import { host } from '../host/client.ts';
import { useTask } from '../host/use-call.ts';
import { useActiveFile } from '../shell/tabs.ts';
import { toneOfComplexity } from './complexity.ts';
import './intel.css';

const ROW_HEIGHT = 25;
const TYPING_PAUSE_MS = 150;

const ICONS: Record<OutlineEntry['kind'], LucideIcon> = {
  function: Parentheses,
  method: Parentheses,
  class: Box,
  interface: Shapes,
  enum: Shapes,
  type: Type,
  namespace: Braces,
  variable: Hash,
  field: Hash,
};

function flatten(entries: OutlineEntry[], depth = 0): { entry: OutlineEntry; depth: number }[] {
  return entries.flatMap((entry) => [{ entry, depth }, ...flatten(entry.children, depth + 1)]);
}

function FileOutline({ path }: { path: string }): ReactNode {
  const [isOpen, setOpen] = useState(true);
  const line = useFiles(({ cursor }) => cursor?.line ?? 0);
  // While there are unsaved edits, a moving cursor is the sign that the text may have changed.
  const edit = useFiles(({ files, cursor }) =>
    files[path]?.isDirty ? `${cursor?.line}:${cursor?.column}` : '',
  );
  async function read(signal: AbortSignal): Promise<OutlineEntry[]> {
    const model = edit ? await (await import('../editor/models.ts')).loadModel(path) : undefined;
    return host.call('analysis/outline', { path, text: model?.getValue() }, signal);
  }
  const { data = [] } = useTask(edit, read, { refreshOn: ['files/changed'], delay: TYPING_PAUSE_MS });
  const rows = flatten(data);
  const current = rows.findLastIndex(({ entry }) => entry.line <= line && line <= entry.endLine);
  const list = useRef<VListHandle>(null);
  useEffect(() => {
    if (isOpen && current >= 0) list.current?.scrollToIndex(current, { align: 'nearest' });
  }, [current, isOpen]);
  if (rows.length === 0) return null;

  return (
    <section className="outline column" aria-label="Outline">
      <button
        type="button"
        className="sidebar-heading row"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <h2 className="section-title grow">Outline</h2>
        {isOpen ? <ChevronDown className="muted" /> : <ChevronRight className="muted" />}
      </button>
      {isOpen && (
        <VList
          ref={list}
          data={rows}
          itemSize={ROW_HEIGHT}
          style={{ height: `min(${rows.length * ROW_HEIGHT}px, 32vh)` }}
        >
          {(row, position) => {
            const { name, kind, detail, nameLine, nameColumn, complexity = 0 } = row.entry;
            const [Icon, tone] = [ICONS[kind], toneOfComplexity(complexity)];
            return (
              <button
                key={`${nameLine}:${nameColumn}`}
                type="button"
                className="list-row"
                style={{ paddingLeft: 8 + row.depth * 12 }}
                title={`${name}${detail.startsWith('(') ? '' : ' '}${detail}`}
                aria-current={position === current}
                onClick={() => openFile(path, nameLine, nameColumn)}
              >
                <Icon className="muted" />
                <span className="grow truncate">{name}</span>
                {tone && (
                  <span className={`tone-${tone}`} title="Complexity">
                    {complexity}
                  </span>
                )}
              </button>
            );
          }}
        </VList>
      )}
    </section>
  );
}

/** The definitions of the file in front. */
export function Outline(): ReactNode {
  const path = useActiveFile();
  return path && <FileOutline key={path} path={path} />;
}
