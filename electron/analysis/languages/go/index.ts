import type { Language } from '../language.ts';
import { handlers } from './facts.ts';
import { modules } from './modules.ts';
import { shape } from './shape.ts';

export const go: Language = {
  id: 'go',
  family: 'go',
  name: 'go',
  extensions: ['.go'],
  handlers,
  shape,
  modules,
};
