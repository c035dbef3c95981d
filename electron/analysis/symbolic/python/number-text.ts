// How Python writes and reads numbers, on plain values.
import { unsupported } from '../run/trace.ts';
import { toFraction } from '../solve/arithmetic.ts';

export function representFloat(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
  if (Object.is(value, -0)) return '-0.0';
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-4 && size < 1e16)) return Number.isInteger(value) ? `${value}.0` : `${value}`;
  return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
}

export function representInteger(value: bigint): string {
  const digits = `${value}`;
  return digits.length > 4000 ? unsupported('writing an integer of over 4000 digits') : digits;
}

export function representText(value: string): string {
  if (/[^\0-\x7f]/.test(value)) unsupported('`repr` of text beyond ASCII');
  const quote = value.includes("'") && !value.includes('"') ? '"' : "'";
  const named: Record<string, string> = {
    '\n': '\\n',
    '\r': '\\r',
    '\t': '\\t',
    '\\': '\\\\',
    [quote]: `\\${quote}`,
  };
  const escape = (unit: string): string =>
    named[unit] ?? (/[ -~]/.test(unit) ? unit : `\\x${unit.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return quote + value.split('').map(escape).join('') + quote;
}

/** The quotient of two non-negative integers, with halves going to the even neighbour. */
export function roundHalfEven(numerator: bigint, denominator: bigint): bigint {
  const [whole, twiceRest] = [numerator / denominator, (numerator % denominator) * 2n];
  return whole + (twiceRest > denominator || (twiceRest === denominator && whole % 2n === 1n) ? 1n : 0n);
}

function writeFixed(size: number, places: number): string {
  const [numerator, denominator] = toFraction(size);
  const digits = `${roundHalfEven(numerator * 10n ** BigInt(places), denominator)}`.padStart(places + 1, '0');
  return places > 0 ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
}

const isNegative = (value: number | bigint): boolean => value < 0 || Object.is(value, -0);

export function roundFloat(value: number, places: number): number {
  return Number.isFinite(value)
    ? Number(`${isNegative(value) ? '-' : ''}${writeFixed(Math.abs(value), places)}`)
    : value;
}

export interface Specification {
  fill: string;
  align?: string;
  sign?: string;
  isZeroed: boolean;
  width: number;
  grouping?: string;
  precision?: number;
  type: string;
}

export function parseSpecification(written: string): Specification {
  const found = /^(?:([ -~])?([<>^]))?([-+ ])?(0)?(\d{0,3})([,_])?(?:\.(\d\d?))?([sdfxXbo%]?)$/.exec(written);
  if (!found || (found[4] && (found[2] ?? found[6]))) return unsupported(`the format \`${written}\``);
  const [, fill = ' ', align, sign, zero, width, grouping, precision, type = ''] = found;
  return {
    fill,
    align,
    sign,
    isZeroed: !!zero,
    width: Number(width),
    grouping,
    precision: precision ? Number(precision) : undefined,
    type,
  };
}

function writeDigits(value: number | bigint, { type, precision, grouping }: Specification): string {
  if (type === 'f' || type === '%') {
    const size = Math.abs(Number(value)) * (type === '%' ? 100 : 1);
    if (Number.isFinite(size)) return writeFixed(size, precision ?? 6) + (type === '%' ? '%' : '');
  } else if (precision === undefined && typeof value === 'bigint') {
    const radix = { x: 16, X: 16, b: 2, o: 8, d: 10, '': 10 }[type];
    const digits = radix && (radix === 10 || !grouping) && (value < 0n ? -value : value).toString(radix);
    if (digits && digits.length < 4000) return type === 'X' ? digits.toUpperCase() : digits;
  } else if (precision === undefined && type === '' && Number.isFinite(value)) {
    return representFloat(Math.abs(Number(value)));
  }
  return unsupported('this format for this number');
}

export function formatNumber(value: number | bigint, specification: Specification): string {
  const { fill, align = '>', width, grouping, isZeroed } = specification;
  const digits = writeDigits(value, specification).replace(/^\d+/, (whole) =>
    whole.replace(/\B(?=(\d{3})+$)/g, grouping ?? ''),
  );
  const sign = isNegative(value) ? '-' : (specification.sign ?? '').replace('-', '');
  if (isZeroed) return sign + digits.padStart(width - sign.length, '0');
  const gap = Math.max(0, width - sign.length - digits.length);
  const before = align === '>' ? gap : align === '^' ? gap >> 1 : 0;
  return fill.repeat(before) + sign + digits + fill.repeat(gap - before);
}

function cleanNumber(written: string): string {
  if (/[^ -~\t\n\r]/.test(written)) unsupported('reading a number from unusual characters');
  return written.trim().replace(/(?<=\d)_(?=\d)/g, '');
}

export function readInteger(written: string): bigint | undefined {
  const cleaned = cleanNumber(written);
  return /^[-+]?\d{1,4000}$/.test(cleaned) ? BigInt(cleaned) : undefined;
}

export function readFloat(written: string): number | undefined {
  const cleaned = cleanNumber(written).toLowerCase();
  if (/^[-+]?(inf|infinity|nan)$/.test(cleaned)) return Number(cleaned.replace(/inf.*/, 'Infinity'));
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/.test(cleaned) ? Number(cleaned) : undefined;
}
