import { attempt } from '../ui/index.ts';

/** The diff editor is large, so it loads while what it will show is being worked out. */
export function preloadDiffEditor(): void {
  attempt(import('./file-diff-editor.tsx'));
}
