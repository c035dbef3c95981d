import { lazy } from 'react';
import type { View } from './types.ts';

/** The pages of the Settings view. */
export const SETTINGS_PAGES: readonly View[] = [
  { id: 'general', title: 'General', component: lazy(() => import('../settings/general-page.tsx')) },
  { id: 'providers', title: 'Providers', component: lazy(() => import('../providers/providers-page.tsx')) },
  {
    id: 'skills',
    title: 'Skills',
    component: lazy(async () => ({ default: (await import('../extensions/definitions.tsx')).SkillsPage })),
  },
  {
    id: 'subagents',
    title: 'Subagents',
    component: lazy(async () => ({ default: (await import('../extensions/definitions.tsx')).SubagentsPage })),
  },
  { id: 'plugins', title: 'Plugins', component: lazy(() => import('../extensions/plugins-page.tsx')) },
  {
    id: 'connections',
    title: 'Outside servers',
    component: lazy(() => import('../connections/connections-page.tsx')),
  },
];
