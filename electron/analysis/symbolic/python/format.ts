// `str`, `repr`, `format`, `str.format` and `%`.
import {
  computeText,
  concatenate,
  joinTexts,
  measureText,
  packText,
  repeatText,
  requireKnown,
  text,
} from '../run/text.ts';
import { count, decide, step, unsupported } from '../run/trace.ts';
import {
  int,
  isScalar,
  itemsOf,
  listAncestors,
  type Keywords,
  type Table,
  type Text,
  type Value,
} from '../run/values.ts';
import { subtract } from '../solve/arithmetic.ts';
import { integer, type Term } from '../solve/terms.ts';
import { callSpecial } from './compare.ts';
import { asFloat, asNumber, asText, fail, typeNameOf } from './core.ts';
import {
  formatNumber,
  parseSpecification,
  representFloat,
  representInteger,
  representText,
} from './number-text.ts';

const enclose = (open: string, items: Text[], close: string): Text =>
  concatenate([text(open), joinTexts(items, text(', ')), text(close)]);

export function represent(value: Value): Text {
  step();
  switch (value.kind) {
    case 'null':
      return text('None');
    case 'bool':
      return text(decide(value.term) ? 'True' : 'False');
    case 'int':
      return computeText('str(int)', [value.term], representInteger);
    case 'float':
      return computeText('str(float)', [value.term], representFloat);
    case 'text':
      return computeText('repr', [packText(value)], representText);
    case 'list': {
      if (value.form === 'set') break;
      const items = itemsOf(value).map(represent);
      return value.form === 'list'
        ? enclose('[', items, ']')
        : enclose('(', items, items.length === 1 ? ',)' : ')');
    }
    case 'table':
      if (value.form !== 'dict')
        return asText(callSpecial(value, '__repr__') ?? unsupported(`\`repr\` of ${typeNameOf(value)}`));
      return enclose(
        '{',
        value.entries.map((entry) => joinTexts([entry.key, entry.value].map(represent), text(': '))),
        '}',
      );
  }
  return unsupported(`\`repr\` of ${typeNameOf(value)}`);
}

/** What `str` gives for an exception, if that is sure to be its one argument or nothing. */
export function findMessage(error: Table): Text | undefined {
  const isSpecial = listAncestors(error.class).some(
    ({ name, members, ir }) => members.has('__str__') || (!ir && name === 'KeyError'),
  );
  if (isSpecial || !Array.isArray(error.message) || error.message.length > 1) return undefined;
  const [only = text('')] = error.message;
  return only.kind === 'text' ? only : undefined;
}

export function toText(value: Value): Text {
  if (value.kind === 'text') return value;
  const own = callSpecial(value, '__str__');
  if (own) return asText(own);
  if (value.kind !== 'table' || !value.message) return represent(value);
  return findMessage(value) ?? unsupported('the message of this exception');
}

export function pad(value: Text, width: Term, fill: Text, align: string): Text {
  const gap = count(subtract(width, measureText(value)));
  const before = align === '>' ? gap : align === '^' ? gap >> 1 : 0;
  return concatenate([repeatText(fill, integer(before)), value, repeatText(fill, integer(gap - before))]);
}

export function format(given: Value, conversion?: string, specification?: Text): Text {
  if (conversion === 'a') unsupported('`!a`');
  const value = conversion === 'r' ? represent(given) : conversion ? toText(given) : given;
  if (value.kind === 'table' && listAncestors(value.class).some(({ members }) => members.has('__format__')))
    unsupported('`__format__`');
  const written = specification ? requireKnown(specification, 'a format') : '';
  if (!written) return toText(value);
  const parsed = parseSpecification(written);
  if (isScalar(value)) {
    return computeText(`format ${written}`, [asNumber(value)], (number: number | bigint) =>
      formatNumber(number, parsed),
    );
  }
  const isOnlyPadding =
    !(parsed.sign ?? parsed.grouping) && !parsed.isZeroed && parsed.precision === undefined;
  if (value.kind !== 'text' || !isOnlyPadding || !/^s?$/.test(parsed.type))
    return unsupported('this format for this value');
  return pad(value, integer(parsed.width), text(parsed.fill), parsed.align ?? '<');
}

export function formatFields(template: Text, values: Value[], keywords: Keywords): Text {
  const pieces = requireKnown(template, 'a format').split(/(\{\{|\}\}|\{[^{}]*\})/);
  let next = 0;
  const isNumbered = pieces.some((piece) => /^\{\d/.test(piece));
  const fill = (piece: string): Text => {
    if (piece === '{{' || piece === '}}' || !/[{}]/.test(piece))
      return text(piece.replace(/^([{}])\1$/, '$1'));
    const [whole, name = '', conversion, specification = ''] =
      /^\{(\w*)(?:!([rs]))?(?::(.*))?\}$/.exec(piece) ?? [];
    if (!whole || (isNumbered && !name)) unsupported(`the format \`${piece}\``);
    const value = /^\d*$/.test(name)
      ? (values[name ? Number(name) : next++] ?? fail('IndexError'))
      : (keywords.get(name) ?? fail('KeyError'));
    return format(value, conversion, text(specification));
  };
  return concatenate(pieces.map(fill));
}

function formatConversion(piece: string, value: Value): Text {
  const [whole, zero = '', width = '', precision = '', type] =
    /^%(0?)(\d*)(\.\d+)?([srdifx])$/.exec(piece) ?? [];
  if (whole && (type === 's' || type === 'r') && !zero && !precision)
    return format(value, type, text(width && `>${width}`));
  if (type === 'f')
    return format({ kind: 'float', term: asFloat(value) }, undefined, text(`${zero}${width}${precision}f`));
  if (!whole || precision || value.kind === 'float' || !/[dix]/.test(type ?? ''))
    return unsupported(`the format \`${piece}\``);
  const written = `${zero}${width}${type === 'x' ? 'x' : ''}`;
  return format(int(asNumber(value)), undefined, text(written));
}

export function formatPercent(template: Text, given: Value): Text {
  const pieces = requireKnown(template, 'a format').split(/(%[^a-zA-Z%]*[a-zA-Z%]?)/);
  const values = given.kind === 'list' && given.form === 'tuple' ? [...itemsOf(given)] : [given];
  const filled = pieces.map((piece) => {
    if (piece === '%%' || !piece.startsWith('%')) return text(piece.replace('%%', '%'));
    return formatConversion(piece, values.shift() ?? unsupported('`%` with too few values'));
  });
  return values.length > 0 ? unsupported('`%` with too many values') : concatenate(filled);
}
