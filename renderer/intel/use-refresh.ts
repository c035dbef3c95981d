import { useEffect, useEffectEvent, useState } from 'react';
import { useHostEvent, type Task } from '../host/use-call.ts';
import { useTabs } from '../shell/tabs.ts';

/** Lets a burst of edits end before a whole project is analysed again. */
const SETTLE_MS = 600;

/** Runs a view's task again after files change, but only while the view is in front and not already loading. */
export function useRefreshWhileShown(viewId: string, task: Task<unknown>): void {
  const [isStale, setStale] = useState(false);
  const isShown = useTabs(({ active }) => active.kind === 'view' && active.id === viewId);
  const isDue = isStale && isShown && !task.loading;
  const refresh = useEffectEvent(() => {
    setStale(false);
    task.reload();
  });
  useHostEvent('files/changed', () => setStale(true));
  useHostEvent('workspace/changed', () => setStale(true));
  useEffect(() => {
    const timer = isDue ? setTimeout(refresh, SETTLE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isDue]);
}

/** `label`, with how far the running analysis has got. */
export function useProgressLabel(label: string): string {
  const [progress, setProgress] = useState('');
  useHostEvent('analysis/progress', ({ done, total }) =>
    setProgress(total ? ` ${done ?? 0} of ${total} files` : ''),
  );
  return label + progress;
}
