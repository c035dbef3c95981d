// Whole inputs drawn from the code's own constants. They reach what lies beyond the solver: long loops, regular
// expressions, rounding.
import { splitRegex } from '../../ir/inspect.ts';
import type { FunctionIr } from '../../ir/nodes.ts';
import { walk } from '../../ir/walk.ts';
import type { Source } from '../run/machine.ts';
import { stateOf } from '../run/module-state.ts';
import type { Random } from '../solve/search.ts';
import type { Concrete, Model } from '../solve/terms.ts';
import { MAX_FLOAT } from './build.ts';
import type { Input, Shape } from './shapes.ts';

const MAX_SAMPLED_LENGTH = 300;
const NUMBERS = [0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 12, 17, 25, 60, 100, 250, 1234, -1, -2, -7];
const FRACTIONS = [0.1, 0.2, 0.5, 1.5, 2.5, 19.99, -0.5, -2.5];
const TEXTS = [
  '',
  'a',
  'abc',
  'Hello World',
  ' a  b ',
  'fooBar',
  'foo_bar-baz',
  '12',
  '-3',
  '1.5',
  '0',
  'a,b,c',
  'aba',
  'A1b2',
  'ab@cd.ef',
];
const CLASS_SAMPLES: Record<string, string> = {
  '\\d': '1',
  '\\w': 'a',
  '\\s': ' ',
  '\\S': 'a',
  '\\D': 'a',
  '\\W': '-',
  '.': 'a',
  '\\b': '',
};

export interface Constants {
  numbers: number[];
  texts: string[];
  /** The code tells characters beyond ASCII apart. */
  isWide: boolean;
}

/** Text that the pattern is likely to match. A miss only wastes one sample. */
function sampleFromPattern(pattern: string, takesOptional: boolean): string {
  const pieces: string[][] = [[]];
  let skipping = 0;
  for (const [token] of pattern.matchAll(
    /\\.|\[(?:\\.|[^\]\\])+\]|\((?:\?(?:P?<\w+>|[:=!]))?|\{(\d+)[,\d]*\}\??|[*+?]\??|./g,
  )) {
    const current = pieces.at(-1) ?? [];
    if (token.startsWith('(')) pieces.push([]);
    else if (token === ')' && pieces.length > 1) pieces.at(-2)?.push(pieces.pop()?.join('') ?? '');
    if (skipping > pieces.length) skipping = 0;
    if (skipping > 0 || /^[()^$]/.test(token)) continue;
    if (token === '|') skipping = pieces.length;
    else if (/^[{*+?]/.test(token)) {
      const times = token.startsWith('{')
        ? Math.min(40, parseInt(token.slice(1)) || 1)
        : token.startsWith('+')
          ? 1
          : 0;
      current.push((current.pop() ?? '').repeat(Math.max(times, Number(takesOptional))));
    } else current.push(sampleCharacter(token));
  }
  return pieces.flat().join('');
}

function sampleCharacter(token: string): string {
  if (!token.startsWith('[')) return CLASS_SAMPLES[token] ?? token.slice(-1);
  if (token.startsWith('[^')) return token.includes('a') || token.includes('\\w') ? '!' : 'a';
  return sampleCharacter(token.slice(1, token[1] === '\\' ? 3 : 2));
}

/** Of the functions, and of the constants and functions of their files that they name. */
export function collectConstants(functions: readonly { ir: FunctionIr; source: Source }[]): Constants {
  const [numbers, texts] = [new Set<number>(), new Set<string>()];
  let [isWide, readsNumbers] = [false, false];
  for (const { ir, source } of functions) {
    const roots = new Set<Parameters<typeof walk>[0]>([ir]);
    for (const root of roots) {
      walk(root, (node) => {
        if (node.kind === 'expression' && node.value.kind === 'literal') return false;
        const definition =
          node.kind === 'name' && roots.size < 12 && stateOf(source.module).definitions.get(node.binding);
        if (definition) roots.add(definition);
        const name = node.kind === 'name' || node.kind === 'member' ? node.name : '';
        isWide ||= /^(ord|charCodeAt)$/.test(name);
        readsNumbers ||= /^(int|float|Number|parseInt|parseFloat)$/.test(name);
        if (node.kind !== 'literal') return true;
        if (node.type === 'int' || node.type === 'float') numbers.add(Number(node.value));
        if (node.type !== 'string' && node.type !== 'regex') return true;
        const pattern =
          node.type === 'regex' ? splitRegex(node.value).source : /[\\[]/.test(node.value) && node.value;
        for (const sample of pattern
          ? [true, false].map((all) => sampleFromPattern(pattern, all))
          : [node.value])
          texts.add(sample);
        return true;
      });
    }
  }
  isWide ||= [...texts].some((each) => /[\u0080-\ud7ff]/.test(each));
  const near = [...numbers]
    .filter((value) => Math.abs(value) < MAX_FLOAT)
    .flatMap((value) => [value, value + 1, value - 1]);
  if (readsNumbers) for (const value of near) texts.add(`${value}`);
  return {
    numbers: near,
    texts: [...texts].filter((each) => each.length <= 40 && !/[\ud800-\uffff]/.test(each)),
    isWide,
  };
}

export function sampleInputs(inputs: readonly Input[], constants: Constants, random: Random): Model {
  const model = new Map<string, Concrete>();
  const pick = <Item>(own: readonly Item[], usual: readonly Item[]): Item =>
    random(own.length > 0 && random([true, false]) ? own : usual);
  const sizes = constants.numbers.filter(
    (value) => Number.isInteger(value) && value >= 0 && value <= MAX_SAMPLED_LENGTH,
  );

  function fillText(key: string): void {
    const pieces = Array.from({ length: random([1, 1, 1, 2, 3]) }, () => pick(constants.texts, TEXTS));
    const sample = pieces.join('');
    const length = sizes.length > 0 && random([true, false, false, false]) ? random(sizes) : sample.length;
    model.set(`${key}.length`, BigInt(length));
    for (let at = 0; at < sample.length; at++) model.set(`${key}[${at}]`, BigInt(sample.charCodeAt(at)));
  }

  function fillItems(key: string, fillItem: (itemKey: string) => void): void {
    const length = random([
      0,
      1,
      2,
      3,
      3,
      4,
      5,
      ...(key.includes('[') || sizes.length === 0 ? [] : [random(sizes)]),
    ]);
    model.set(`${key}.length`, BigInt(length));
    for (let at = 0; at < Math.min(length, 12); at++) fillItem(`${key}[${at}]`);
  }

  function fillOptional(key: string, shape: Shape): void {
    model.set(`${key}.present`, random([true, true, false]));
    fill(shape, key);
  }

  function fill(shape: Shape, key: string): void {
    if (shape.kind === 'int') model.set(key, BigInt(Math.trunc(pick(constants.numbers, NUMBERS))));
    else if (shape.kind === 'float') model.set(key, pick(constants.numbers, [...NUMBERS, ...FRACTIONS]));
    else if (shape.kind === 'bool') model.set(key, random([true, false]));
    else if (shape.kind === 'text') fillText(key);
    else if (shape.kind === 'list') fillItems(key, (item) => fill(shape.element, item));
    else if (shape.kind === 'map')
      fillItems(key, (item) => (fill(shape.key, `${item}.key`), fill(shape.value, item)));
    else if (shape.kind === 'tuple')
      for (const [at, item] of shape.items.entries()) fill(item, `${key}[${at}]`);
    else if (shape.kind === 'record')
      for (const field of shape.fields) fillOptional(`${key}.${field.name}`, field.shape);
    else if (shape.kind === 'instance')
      for (const [at, input] of shape.inputs.entries()) fillOptional(`${key}.${at}`, input.shape);
    else if (shape.kind === 'union') {
      const choice = random([0, ...shape.options.keys()]);
      model.set(`${key}.option`, BigInt(choice));
      fill(shape.options[choice] ?? shape, `${key}|${choice}`);
    }
  }

  for (const [at, { shape }] of inputs.entries()) fillOptional(`${at}`, shape);
  return model;
}
