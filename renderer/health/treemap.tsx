import { hierarchy, treemap, type HierarchyRectangularNode } from 'd3-hierarchy';
import { useMemo, type ReactNode } from 'react';
import type { FileHealth, HealthReport } from '../../shared/health.ts';
import { plural } from '../../shared/text.ts';
import { openFile } from '../editor/files.ts';

import { useSize } from '../ui/use-size.ts';
import { isUnder } from '../workspace/paths.ts';
import { colourOf, HEAT_SCALES, type Heat } from './heat.ts';

interface Entry {
  name: string;
  path: string;
  file?: FileHealth;
  children?: Map<string, Entry>;
}

type Tile = HierarchyRectangularNode<Entry>;

const HEADER_HEIGHT = 19;
/** A folder with less room than this is drawn as one tile, which keeps a large project to a few hundred. */
const MIN_OPEN_FOLDER = { width: 56, height: 46 };

/** A folder that holds only one other is joined to it, as `src/main/java`. */
function joinChains(entry: Entry): Entry {
  const [only, other] = entry.children?.values() ?? [];
  if (only?.children && !other) return joinChains({ ...only, name: `${entry.name}/${only.name}` });
  return entry.children
    ? { ...entry, children: new Map([...entry.children].map(([name, child]) => [name, joinChains(child)])) }
    : entry;
}

function buildTree(files: FileHealth[], folder: string): Entry {
  const root: Entry = { name: '', path: folder };
  for (const file of files.filter((each) => isUnder(folder, each.file))) {
    const parts = file.file.split('/');
    let entry = root;
    for (
      let depth = folder ? Math.min(folder.split('/').length, parts.length - 1) : 0;
      depth < parts.length;
      depth++
    ) {
      const name = parts[depth] ?? '';
      const child = entry.children?.get(name) ?? { name, path: parts.slice(0, depth + 1).join('/') };
      (entry.children ??= new Map()).set(name, child);
      entry = child;
    }
    entry.file = file;
  }
  return joinChains(root);
}

const isOpen = ({ children, x0, x1, y0, y1 }: Tile): boolean =>
  children !== undefined && x1 - x0 >= MIN_OPEN_FOLDER.width && y1 - y0 >= MIN_OPEN_FOLDER.height;

const listTiles = (parent: Tile): Tile[] =>
  (parent.children ?? [])
    .filter(({ x0, x1, y0, y1 }) => x1 > x0 && y1 > y0)
    .flatMap((tile) => (isOpen(tile) ? [tile, ...listTiles(tile)] : [tile]));

function describe({ data: { path, file }, value = 0 }: Tile): string {
  if (!file) return `${path}\n${plural(value, 'line')}`;
  return `${path}\n${plural(file.lines, 'line')} · highest complexity ${file.max_complexity} · score ${file.score} · ${plural(file.issues, 'finding')}`;
}

interface TreemapProps {
  report: HealthReport;
  /** The folder or file that fills the map. */
  path: string;
  heat: Heat;
  onZoom(this: void, path: string): void;
}

export function Treemap({ report, path, heat, onZoom }: TreemapProps): ReactNode {
  const [size, element] = useSize();
  const tiles = useMemo(() => {
    const root = hierarchy(buildTree(report.file_details, path), ({ children }) => children?.values())
      .sum(({ file }) => (file ? Math.max(1, file.lines) : 0))
      .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
    const layout = treemap<Entry>()
      .size(size)
      .round(true)
      .paddingInner(2)
      .paddingOuter(({ depth }) => (depth > 0 ? 2 : 0))
      .paddingTop(({ depth }) => (depth > 0 ? HEADER_HEIGHT : 0));
    return listTiles(layout(root));
  }, [report, path, size]);

  function measure(tile: Tile): number {
    const weighted = tile
      .leaves()
      .map(({ data: { file }, value = 0 }) =>
        file ? Math.min(1, HEAT_SCALES[heat].measure(file, report)) * value : 0,
      );
    return weighted.reduce((sum, each) => sum + each, 0) / (tile.value ?? 1);
  }

  return (
    <div ref={element} className="treemap" role="group" aria-label="Files by size">
      {tiles.map((tile) => {
        const { name, file, path: own } = tile.data;
        const [width, height] = [tile.x1 - tile.x0, tile.y1 - tile.y0];
        const detail = file && `${plural(file.lines, 'line')}${own === path ? ' · click to open' : ''}`;
        const background = isOpen(tile) ? undefined : colourOf(measure(tile));
        return (
          <button
            key={own}
            type="button"
            className={isOpen(tile) ? 'folder' : 'leaf'}
            style={{ left: tile.x0, top: tile.y0, width, height, background }}
            aria-label={file ? `${own} ${detail}` : own}
            title={describe(tile)}
            tabIndex={tile.depth === 1 ? 0 : -1}
            onClick={() => (file && own === path ? openFile(own) : onZoom(own))}
          >
            {width > 40 && height > 18 && (
              <span className="truncate">{file || isOpen(tile) ? name : `${name}/`}</span>
            )}{' '}
            {file && width > 72 && height > 42 && <small className="truncate">{detail}</small>}
          </button>
        );
      })}
    </div>
  );
}
