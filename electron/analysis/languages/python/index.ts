import type { Language } from '../language.ts';
import { handlers } from './facts.ts';
import { modules } from './modules.ts';
import { shape } from './shape.ts';

export const python: Language = {
  id: 'python',
  family: 'python',
  name: 'python',
  extensions: ['.py', '.pyi', '.pyw'],
  handlers,
  shape,
  modules,
};
