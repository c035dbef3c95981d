import { lazy } from 'react';
import type { View } from './types.ts';

/** The pages of the Settings view. */
export const SETTINGS_PAGES: readonly View[] = [
  { id: 'general', title: 'General', component: lazy(() => import('../settings/general-page.tsx')) },
  { id: 'providers', title: 'Providers', component: lazy(() => import('../providers/providers-page.tsx')) },
];
