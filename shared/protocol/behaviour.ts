import { z } from 'zod';
import { call } from './define.ts';

export type BehaviourVerdict = 'equivalent' | 'differs' | 'unknown';

/** What a call comes to. These field names are public. */
export interface CallOutcome {
  kind: 'returns' | 'raises' | 'unknown';
  /** The result as JSON, as far as JSON can hold it. */
  value?: unknown;
  /** The result as source code, the exception with its message, or why it is unknown. */
  text: string;
  exception?: string;
  message?: string;
  /** The new content of each argument that the call changes, as source code. */
  changes?: Record<string, string>;
  file: string;
  line: number;
}

export interface Difference {
  /** As source code: `discount(200, 10)`. */
  call: string;
  /** By parameter, as JSON. */
  input: Record<string, unknown>;
  before: CallOutcome;
  after: CallOutcome;
}

export interface UnknownPlace {
  file: string;
  line: number;
  reason: string;
}

export interface GeneratedTests {
  /** Where the code expects to be saved, relative to the project. */
  file: string;
  code: string;
}

export interface FunctionBehaviour {
  /** `name` or `Class.name`, in the new text. */
  function: string;
  file: string;
  line: number;
  verdict: BehaviourVerdict;
  summary: string;
  differences: Difference[];
  /** The inputs for which `equivalent` holds. */
  bounds: string[];
  unknown: UnknownPlace[];
  /** Tests of the differing inputs, expecting the old results and expecting the new ones. */
  tests?: { before?: GeneratedTests; after?: GeneratedTests };
}

function describeOutcome({ kind, text, changes = {} }: CallOutcome, isPast: boolean): [string, string] {
  const verb = kind === 'raises' ? (isPast ? 'raised' : 'raises') : isPast ? 'returned' : 'returns';
  const left = Object.entries(changes).map(([name, value]) => `, leaving ${name} = ${value}`);
  return [verb, text + left.join('')];
}

/** The words of a difference, in turn code and prose: "discount(200, 10)", " returned ", "10", " and now returns ", "0". */
export function phraseDifference({ call: written, before, after }: Difference): string[] {
  const [[did, old], [does, now]] = [describeOutcome(before, true), describeOutcome(after, false)];
  return [written, ` ${did} `, old, ` and now ${does} `, now];
}

const text = z.string().nullable();
const files = z.array(z.object({ path: z.string(), before: text, after: text }));
const named = z.object({ path: z.string(), name: z.string() });
const placed = z.object({ path: z.string(), line: z.int() });
const functionPair = z.object({ before: named, after: named });
const editedFunction = z.object({ before: placed, after: placed });

export type FunctionPair = z.infer<typeof functionPair>;
/** A line of the function in each version. */
export type EditedFunction = z.infer<typeof editedFunction>;

export const behaviourCalls = {
  /**
   * The Python and JavaScript functions that may now behave differently: those around `edits`, and those in the
   * files named by `logic` that use a changed constant.
   */
  'behaviour/changed': call(
    z.object({ files, edits: z.array(editedFunction), logic: z.array(z.string()) }),
  ).returns<FunctionPair[]>(),
  /** `isPast`: files that the change does not touch may have differed at the time, and so are not read. */
  'behaviour/compare': call(
    functionPair.extend({ files, isPast: z.boolean().default(false) }),
  ).returns<FunctionBehaviour>(),
};
