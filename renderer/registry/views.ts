import { lazy } from 'react';
import type { View } from './types.ts';

/** The tabs of the main pane. The first stands before the open files, and the rest after them. */
export const VIEWS: readonly View[] = [
  {
    id: 'changes',
    title: 'Changes',
    pinned: true,
    component: lazy(() => import('../review/changes-view.tsx')),
  },
];
