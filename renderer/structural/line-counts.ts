import { create } from 'zustand';

/** What the verifier last found for an approval, which its card in the chat repeats. */
export const useLineCounts = create<{ requestId?: string; logic: number; mechanical: number }>(() => ({
  logic: 0,
  mechanical: 0,
}));
