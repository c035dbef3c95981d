import type { Language } from '../language.ts';
import { handlers } from './facts.ts';
import { modules } from './modules.ts';
import { shape } from './shape.ts';

export const java: Language = {
  id: 'java',
  family: 'java',
  name: 'java',
  extensions: ['.java'],
  handlers,
  shape,
  modules,
};
