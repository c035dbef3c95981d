// The format of resources/security/*.yaml and of a project's .lathe/security.yaml. docs/security-models.md explains it.
import { z } from 'zod';
import { SEVERITIES } from '../../../../shared/security.ts';
import { FLOW_KINDS, KINDS, MARKS, toBits } from './kinds.ts';

function expandBraces(name: string): string[] {
  const match = /\{([^{}]*)\}/.exec(name);
  if (!match) return [name];
  const [before, after] = [name.slice(0, match.index), name.slice(match.index + match[0].length)];
  return (match[1] ?? '').split(',').flatMap((option) => expandBraces(before + option + after));
}

const oneOrMany = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((value) => (Array.isArray(value) ? (value as unknown[]) : [value]), z.array(item));

const names = oneOrMany(z.string()).transform((texts) =>
  texts.join(' ').replace(/,\s+/g, ',').split(/\s+/).filter(Boolean).flatMap(expandBraces),
);

const pattern = z.string().transform((source, context) => {
  try {
    return new RegExp(source, 'i');
  } catch {
    context.addIssue({ code: 'custom', message: `${source} is not a regular expression` });
    return z.NEVER;
  }
});

/** One place in a call: `this`, a position, a position and all after it, or a keyword; then fields inside it. */
export interface Place {
  root: string;
  position?: number;
  andLater: boolean;
  path: string[];
}

const places = z.union([z.string(), z.number()]).transform((text) =>
  String(text)
    .split(/\s+/)
    .map((option): Place => {
      const [root = '', ...path] = option.split('.');
      const position = /^-?\d+\+?$/.test(root) ? parseInt(root) : undefined;
      return { root, position, andLater: root.endsWith('+'), path };
    }),
);

const condition = z.strictObject({
  at: places,
  /** A constant, the known start of a text, or the name of a library's object. */
  matches: pattern.optional(),
  flag: z.string().optional(),
  is: z.enum(['given', 'constant', 'unknown', 'untrusted', 'remote', 'verified']).optional(),
});
export type Condition = z.output<typeof condition>;

const conditional = {
  names,
  /** All must hold. */
  when: oneOrMany(condition).optional(),
  /** None may hold. */
  unless: oneOrMany(condition).optional(),
};
const confidence = z.number().min(0).max(1).optional();
const bits = oneOrMany(z.enum([...FLOW_KINDS, ...MARKS, 'all'])).transform(toBits);
const origin = z.enum(['remote', 'local', 'random']);

const source = z.strictObject({
  names,
  origin: origin.default('remote'),
  safe: bits.optional(),
  /** What findings call the data. */
  what: z.string().optional(),
});

const sink = z.strictObject({
  ...conditional,
  kind: z.enum(KINDS),
  at: places.prefault('0'),
  look: z.enum(['value', 'deep', 'command-line', 'query-object']).default('value'),
  confidence,
});

const flaw = z.strictObject({ ...conditional, kind: z.enum(KINDS), confidence });
const sanitizer = z.strictObject({ ...conditional, safe: bits });

const guard = z.strictObject({
  ...conditional,
  safe: bits,
  at: places.prefault('0'),
  /** When the data is known to be safe: the call's result is true, is false, or it returns at all. */
  on: z.enum(['true', 'false', 'return']).default('true'),
});

const OPERATIONS = [
  ...(['clean', 'same', 'text', 'derive', 'decode', 'exit', 'fill', 'host', 'slice'] as const),
  ...(['format', 'join', 'builder', 'write', 'write-formatted'] as const),
  ...(['list', 'list-of', 'map', 'map-of', 'append', 'prepend', 'insert', 'extend'] as const),
  ...(['concatenate', 'merge', 'clear', 'shuffle', 'pop', 'shift', 'length'] as const),
  ...(['get', 'get-nested', 'put', 'put-if-absent', 'first', 'second'] as const),
  ...(['element', 'keys', 'values', 'entries', 'enumerate', 'zip'] as const),
  ...(['transform', 'select', 'await', 'promise', 'invoke', 'bind'] as const),
  ...(['contains', 'index-of', 'equals', 'starts-with'] as const),
  ...(['replace', 'replace-first', 'replace-matches'] as const),
  ...(['regex', 'match', 'match-start', 'match-whole', 'matcher'] as const),
  ...(['require', 'super', 'get-attribute', 'set-attribute'] as const),
  ...(['copy', 'shallow-copy', 'map-with-default', 'find', 'emit'] as const),
  ...(['property', 'route-path', 'reduce', 'put-in-context', 'get-from-context'] as const),
  ...(['every', 'some', 'folder', 'sender', 'validated', 'state', 'pattern', 'assume', 'ends-with'] as const),
  ...(['shape', 'validate', 'validate-into-data'] as const),
] as const;
export type Operation = (typeof OPERATIONS)[number];

const behaviour = z.strictObject({
  ...conditional,
  does: z.enum(OPERATIONS),
  /** The operands, in order. By default the receiver and then the arguments. */
  at: places.optional(),
});

const flag = z.strictObject({
  ...conditional,
  sets: z.string(),
  on: z.enum(['this', 'result', 'maker']).default('this'),
});

const handler = z.strictObject({
  /** Calls that are given the handler as an argument. */
  registeredBy: names.optional(),
  /** What must hold of such a call, or of the decorator's keywords that are given a name. */
  when: oneOrMany(condition).optional(),
  decoratedBy: names.optional(),
  /** Matches `name(first,second)`: the function's name and those of its parameters, without `self`. */
  signature: pattern.optional(),
  file: pattern.optional(),
  /** The file must import a module that matches. */
  imports: pattern.optional(),
  /** The file must start with this directive, and export the function. */
  directive: z.string().optional(),
  /** A type or `input` for each parameter in turn. The last stands for the rest if it is `input`. */
  parameters: z.array(z.string()).default([]),
  /** The kind of sink that a returned text is. */
  returns: z.enum(FLOW_KINDS).optional(),
});

const languageModels = z.strictObject({
  /** For each type, the other names that mean it or give it. */
  types: z.record(z.string(), names).default({}),
  sources: z.array(source).default([]),
  sinks: z.array(sink).default([]),
  flaws: z.array(flaw).default([]),
  sanitizers: z.array(sanitizer).default([]),
  guards: z.array(guard).default([]),
  behaviours: z.array(behaviour).default([]),
  flags: z.array(flag).default([]),
  handlers: z.array(handler).default([]),
  /** The types of the objects on which middleware leaves data for later handlers. */
  requestState: names.default([]),
  /** Annotations, decorators and default values that say what a parameter is: `input`, `text`, `trusted`, `dependency` or a type. */
  parameters: z.record(z.string(), names).default({}),
});
export type LanguageModels = z.output<typeof languageModels>;

export const modelFile = z.strictObject({
  python: languageModels.optional(),
  javascript: languageModels.optional(),
  java: languageModels.optional(),
  go: languageModels.optional(),
  rust: languageModels.optional(),
  /** Globs of paths that a scan of the project leaves out. */
  exclude: z.array(z.string()).default([]),
});
export type ModelFile = z.output<typeof modelFile>;

export const kindsFile = z.strictObject({
  kinds: z.record(
    z.enum(KINDS),
    z.strictObject({
      type: z.string(),
      title: z.string(),
      cwe: z.number(),
      owasp: z.string(),
      severity: z.enum(SEVERITIES),
      /** The severity when the data comes from whoever runs the program. Absent where that is no weakness. */
      local: z.enum(SEVERITIES).optional(),
      /** What is reached, or for a flaw what is wrong. */
      what: z.string(),
      fix: z.string(),
      /** Text is safe when it can hold none of the characters of any one of these. */
      needs: z.array(z.string()).default([]),
    }),
  ),
  secrets: z.strictObject({
    names: pattern,
    notNames: pattern,
    placeholders: pattern,
    tests: pattern,
    formats: z.array(z.string()),
  }),
  /** Names of variables and functions whose values must not be predictable. */
  unpredictable: pattern,
  /** The tags of JavaScript templates that escape the values in them. */
  escapingTags: pattern,
  /** Types whose values cannot carry an injection. */
  harmlessTypes: pattern,
});
export type Catalog = z.output<typeof kindsFile>;
