import type { Language } from '../language.ts';
import { handlers } from './facts.ts';
import { modules } from './modules.ts';
import { shape } from './shape.ts';

export const rust: Language = {
  id: 'rust',
  family: 'rust',
  name: 'rust',
  extensions: ['.rs'],
  handlers,
  shape,
  modules,
};
