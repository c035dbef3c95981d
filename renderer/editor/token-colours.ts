import type { Palette } from '../theme/palettes.ts';

/** By the first word of a Monaco token's type. */
export const TOKEN_COLOURS: Record<string, keyof Palette> = {
  keyword: 'keyword',
  tag: 'keyword',
  metatag: 'keyword',
  string: 'string',
  regexp: 'string',
  number: 'number',
  constant: 'number',
  type: 'type',
  attribute: 'type',
  annotation: 'type',
  key: 'type',
  variable: 'type',
  comment: 'comment',
};
