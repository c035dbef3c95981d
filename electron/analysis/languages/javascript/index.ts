import type { Language } from '../language.ts';
import { handlers } from './facts.ts';
import { modules } from './modules.ts';
import { shape } from './shape.ts';

const shared = { family: 'javascript', handlers, shape, modules } as const;

export const javascript: Language = {
  ...shared,
  id: 'javascript',
  name: 'javascript',
  extensions: ['.js', '.jsx', '.mjs', '.cjs'],
};
export const typescript: Language = {
  ...shared,
  id: 'typescript',
  name: 'typescript',
  extensions: ['.ts', '.mts', '.cts'],
};
export const tsx: Language = { ...shared, id: 'tsx', name: 'typescript', extensions: ['.tsx'] };
