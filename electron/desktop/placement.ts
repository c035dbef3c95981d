/** Remembers where the window was. Losing that is harmless, so no failure here is reported. */
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { app, screen, type BrowserWindow, type Rectangle } from 'electron';
import { z } from 'zod';

const PREFERRED_SIZE = { width: 1440, height: 900 };

const savedPlacement = z.object({
  bounds: z.object({ x: z.int32(), y: z.int32(), width: z.int32().positive(), height: z.int32().positive() }),
  maximized: z.boolean(),
});
type Placement = z.output<typeof savedPlacement>;

const placementFile = (): string => path.join(app.getPath('userData'), 'window.json');

function readSaved(): Placement | undefined {
  try {
    return savedPlacement.parse(JSON.parse(readFileSync(placementFile(), 'utf8')));
  } catch {
    return undefined;
  }
}

/** Shrinks and moves `bounds` to lie within `area`, centring what has no position. */
function fit(bounds: Pick<Rectangle, 'width' | 'height'> & Partial<Rectangle>, area: Rectangle): Rectangle {
  const width = Math.min(bounds.width, area.width);
  const height = Math.min(bounds.height, area.height);
  const place = (wanted: number | undefined, start: number, slack: number): number =>
    Math.min(Math.max(wanted ?? start + Math.floor(slack / 2), start), start + slack);
  return {
    x: place(bounds.x, area.x, area.width - width),
    y: place(bounds.y, area.y, area.height - height),
    width,
    height,
  };
}

/** Always on a screen, even if the one that it was on has been unplugged. */
export function loadPlacement(): Placement {
  const saved = readSaved();
  if (!saved) return { bounds: fit(PREFERRED_SIZE, screen.getPrimaryDisplay().workArea), maximized: false };
  return { ...saved, bounds: fit(saved.bounds, screen.getDisplayMatching(saved.bounds).workArea) };
}

export function savePlacement(window: BrowserWindow): void {
  const placement: Placement = { bounds: window.getNormalBounds(), maximized: window.isMaximized() };
  try {
    writeFileSync(placementFile(), JSON.stringify(placement));
  } catch {
    // A full disk must not keep the window from closing.
  }
}
