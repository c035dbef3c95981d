import { useLayoutEffect, useRef, type ReactNode } from 'react';
import type { DiffEditor } from './mount-diff.ts';

export interface ZonePlace {
  /** In the new text. */
  afterLine: number;
  /** Makes the same room in the old text, where Monaco would not line the two up by itself. */
  afterOldLine?: number;
  /** It makes no room, and lies over the end of the line instead. */
  isFloating?: boolean;
}

interface ZoneProps extends ZonePlace {
  editor: DiffEditor;
  children: ReactNode;
}

/**
 * Content between two lines, across both sides. Monaco hides its own zones from screen readers and the
 * keyboard, so a zone only makes the room, and the content lies over it.
 */
export function Zone({ editor, afterLine, afterOldLine, isFloating, children }: ZoneProps): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return undefined;
    const onDomNodeTop = (top: number): void => void (element.style.top = `${top}px`);
    const sides = [
      { side: editor.getModifiedEditor(), afterLineNumber: afterLine, onDomNodeTop },
      ...(afterOldLine === undefined
        ? []
        : [{ side: editor.getOriginalEditor(), afterLineNumber: afterOldLine }]),
    ];
    const zones = sides.map(({ side, ...place }) => {
      // After one line come what lies over it, its comments, and then the buttons of the next hunk.
      const ordinal = isFloating ? 0 : afterOldLine === undefined ? 1 : 2;
      const zone = {
        ...place,
        ordinal,
        domNode: document.createElement('div'),
        heightInPx: element.offsetHeight,
      };
      let id = '';
      side.changeViewZones((accessor) => (id = accessor.addZone(zone)));
      return { side, zone, id };
    });
    const observer = new ResizeObserver(() => {
      for (const { side, zone, id } of zones) {
        if (element.offsetHeight === 0 || element.offsetHeight === zone.heightInPx) continue;
        zone.heightInPx = element.offsetHeight;
        side.changeViewZones((accessor) => accessor.layoutZone(id));
      }
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      for (const { side, id } of zones) side.changeViewZones((accessor) => accessor.removeZone(id));
    };
  }, [editor, afterLine, afterOldLine, isFloating]);
  return (
    <div
      ref={ref}
      className={`diff-zone ${isFloating ? 'floating' : ''}`}
      onFocus={() => editor.getModifiedEditor().revealLineInCenterIfOutsideViewport(afterLine + 1)}
    >
      {children}
    </div>
  );
}
