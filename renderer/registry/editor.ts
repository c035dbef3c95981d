import type { EditorContribution } from './types.ts';

/** Each runs once, when Monaco has loaded, to register providers and actions. */
export const EDITOR_CONTRIBUTIONS: readonly EditorContribution[] = [
  () => import('../editor/actions.ts'),
  () => import('../intel/editor-navigation.ts'),
  () => import('../git/blame.ts'),
  () => import('../behaviour/editor-action.tsx'),
  () => import('../refactor/editor-refactoring.ts'),
  () => import('../diagnostics/markers.ts'),
];
