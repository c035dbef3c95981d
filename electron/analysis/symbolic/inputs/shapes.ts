import type { Constant } from '../../ir/nodes.ts';

/** The values that an input ranges over. Classes go by name, so that two versions of the code can share a shape. */
export type Shape =
  | { kind: 'int' | 'float' | 'bool' | 'text' }
  | { kind: 'constant'; constant: Constant }
  | { kind: 'union'; options: Shape[] }
  | { kind: 'list'; form: 'list' | 'tuple' | 'set'; element: Shape }
  | { kind: 'tuple'; items: Shape[] }
  | { kind: 'map'; form: 'dict' | 'map' | 'object'; key: Shape; value: Shape }
  | { kind: 'record'; form: 'dict' | 'object'; fields: Field[] }
  | { kind: 'instance'; name: string; inputs: Input[] }
  | { kind: 'member'; name: string; member: string }
  | { kind: 'unknown'; what: string };

export interface Field {
  name: string;
  shape: Shape;
  /** `unread` fields are optional too, and are all present or all absent. */
  presence: 'required' | 'optional' | 'unread';
}

export interface Input {
  name: string;
  shape: Shape;
  passing: 'position' | 'either' | 'name' | 'rest';
  isOptional: boolean;
}

export const NULL_SHAPE: Shape = { kind: 'constant', constant: { type: 'null', value: null } };
export const UNDEFINED_SHAPE: Shape = { kind: 'constant', constant: { type: 'undefined', value: undefined } };
export const floatShape = (value: number): Shape => ({
  kind: 'constant',
  constant: { type: 'float', value },
});

function describeConstant(constant: Constant, isPython: boolean): string {
  if (constant.type === 'string') return JSON.stringify(constant.value);
  const written = `${constant.value}`;
  return isPython ? ({ null: 'None', true: 'True', false: 'False' }[written] ?? written) : written;
}

export function describeShape(shape: Shape, isPython: boolean): string {
  const describe = (inner: Shape): string => describeShape(inner, isPython);
  switch (shape.kind) {
    case 'constant':
      return describeConstant(shape.constant, isPython);
    case 'union':
      return shape.options.map(describe).join(' | ');
    case 'list':
      if (isPython) return `${shape.form}[${describe(shape.element)}]`;
      return `${shape.form === 'set' ? 'Set' : 'Array'}<${describe(shape.element)}>`;
    case 'tuple':
      return `${isPython ? 'tuple' : ''}[${shape.items.map(describe).join(', ')}]`;
    case 'map': {
      const parts = `${describe(shape.key)}, ${describe(shape.value)}`;
      return isPython ? `dict[${parts}]` : `${shape.form === 'map' ? 'Map' : 'Record'}<${parts}>`;
    }
    case 'record':
      return `{${shape.fields.map((field) => `${field.name}${field.presence === 'required' ? '' : '?'}: ${describe(field.shape)}`).join(', ')}}`;
    case 'instance':
      return `${shape.name}(${shape.inputs.map((input) => `${input.name}: ${describe(input.shape)}`).join(', ')})`;
    case 'member':
      return `${shape.name}.${shape.member}`;
    case 'unknown':
      return shape.what;
    default:
      return (
        (isPython ? { text: 'str' } : { text: 'string', float: 'number', bool: 'boolean' })[
          shape.kind as 'text'
        ] ?? shape.kind
      );
  }
}

export function unionOf(shapes: readonly Shape[]): Shape {
  const flat = shapes.flatMap((shape) => (shape.kind === 'union' ? shape.options : [shape]));
  const options = [...new Map(flat.map((shape) => [describeShape(shape, true), shape])).values()];
  // The first option is the usual one.
  options.sort((a, b) => Number(a.kind === 'constant') - Number(b.kind === 'constant'));
  return options.length === 1 && options[0] ? options[0] : { kind: 'union', options };
}
