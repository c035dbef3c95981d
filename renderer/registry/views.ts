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
  { id: 'health', title: 'Health', pinned: true, component: lazy(() => import('../health/health-view.tsx')) },
  {
    id: 'security',
    title: 'Security',
    pinned: true,
    component: lazy(() => import('../security/security-view.tsx')),
  },
  { id: 'graph', title: 'Graph', pinned: true, component: lazy(() => import('../graph/graph-view.tsx')) },
  {
    id: 'history',
    title: 'History',
    pinned: true,
    component: lazy(() => import('../history/history-view.tsx')),
  },
  { id: 'git', title: 'Git', pinned: true, component: lazy(() => import('../git/git-view.tsx')) },
  { id: 'memory', title: 'Memory', pinned: true, component: lazy(() => import('../memory/memory-view.tsx')) },
  { id: 'serving', title: 'MCP Servers', component: lazy(() => import('../serving/serving-view.tsx')) },
  { id: 'audit', title: 'Audit', component: lazy(() => import('../safety/audit-view.tsx')) },
  {
    id: 'permissions',
    title: 'Permissions',
    component: lazy(() => import('../safety/permissions-view.tsx')),
  },
  { id: 'doctor', title: 'Doctor', component: lazy(() => import('../doctor/doctor-view.tsx')) },
  { id: 'settings', title: 'Settings', component: lazy(() => import('../settings/settings-view.tsx')) },
];
