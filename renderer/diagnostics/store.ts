import { create } from 'zustand';
import type { Diagnosis } from '../../shared/protocol/diagnostics.ts';

/** Of the file in the editor. */
export const useDiagnosis = create<{ diagnosis?: Diagnosis; showNext?: () => void }>(() => ({}));
