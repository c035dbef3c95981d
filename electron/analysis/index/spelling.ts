/** How symbols and files are spelt. This parses nothing, so the main process may use it. */

/** `Type::method`, `Type#method` and `method()` are spelt with dots and nothing else. */
export const normaliseName = (name: string): string =>
  name
    .trim()
    .replace(/^crate::|\.prototype(?=\.)|\(\)$/g, '')
    .replace(/::|(?<=\w)[#:/]/g, '.');

export const lastPartOf = (name: string): string => normaliseName(name).split('.').at(-1) ?? '';

/** `save` and `Cart.save` both fit `shop.Cart.save`. */
export const matchesName = (qualified: string, wanted: string): boolean =>
  `.${qualified}`.endsWith(`.${normaliseName(wanted)}`);

export { isTestFile } from '../../../shared/test-files.ts';
