/** What is worked out once from a file's text and then cached. */
import type { Facts, Reference } from '../languages/facts.ts';
import { extractFacts } from '../languages/index.ts';
import type { Language } from '../languages/language.ts';
import type { SyntaxTree } from '../languages/syntax.ts';
import { measureFile, type FileMetrics } from '../metrics/measure.ts';

interface Product<Value> {
  compute(language: Language, tree: SyntaxTree): Value;
  encode(value: Value): string;
  decode(text: string): Value;
  /** How many characters of source keep theirs in a worker's memory. */
  capacity: number;
}

export interface Products {
  facts: Facts;
  metrics: FileMetrics;
}

export type ProductName = keyof Products;

const FORMS = ['name', 'member', 'keyword', 'imported'] as const;
const USES = ['declare', 'read', 'write', 'call'] as const;

/** References are most of the facts, and take a third of the room without their field names. */
type PackedReference = [
  name: string,
  offset: number,
  formAndUse: number,
  scope: number,
  space: number,
  binding: number,
  receiver?: Reference['receiver'] | null,
  shorthand?: Reference['shorthand'],
];

function pack({
  name,
  offset,
  form,
  use,
  scope,
  space,
  binding,
  receiver,
  shorthand,
}: Reference): PackedReference {
  const formAndUse = FORMS.indexOf(form) * USES.length + USES.indexOf(use);
  const packed: PackedReference = [name, offset, formAndUse, scope, space, binding];
  if (receiver ?? shorthand) packed[6] = receiver ?? null;
  if (shorthand) packed[7] = shorthand;
  return packed;
}

function unpack(packed: PackedReference): Reference {
  return {
    name: packed[0],
    offset: packed[1],
    form: FORMS[Math.floor(packed[2] / USES.length)] ?? 'name',
    use: USES[packed[2] % USES.length] ?? 'read',
    scope: packed[3],
    space: packed[4],
    binding: packed[5],
    receiver: packed[6] ?? undefined,
    shorthand: packed[7],
  };
}

export const PRODUCTS: { [Name in ProductName]: Product<Products[Name]> } = {
  facts: {
    compute: extractFacts,
    encode: (facts) => JSON.stringify({ ...facts, references: facts.references.map(pack) }),
    decode(text) {
      const packed = JSON.parse(text) as Omit<Facts, 'references'> & { references: PackedReference[] };
      return { ...packed, references: packed.references.map(unpack) };
    },
    capacity: 30_000_000,
  },
  metrics: {
    compute: measureFile,
    encode: JSON.stringify,
    decode: (text) => JSON.parse(text) as FileMetrics,
    capacity: 500_000_000,
  },
};
