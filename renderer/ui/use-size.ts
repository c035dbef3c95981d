import { useCallback, useState, type RefCallback } from 'react';

export type Size = [width: number, height: number];

/** The size of the element that is given the ref. While it is hidden, the size that it last had. */
export function useSize(): [Size, RefCallback<HTMLElement>] {
  const [size, setSize] = useState<Size>([0, 0]);
  const ref = useCallback((element: HTMLElement) => {
    const observer = new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = element;
      setSize((last) => (width === 0 || (width === last[0] && height === last[1]) ? last : [width, height]));
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [size, ref];
}
