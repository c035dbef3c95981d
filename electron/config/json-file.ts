/** Reads the JSON files that people write: any encoding, with comments and trailing commas. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type ParseError,
} from 'jsonc-parser';
import type { z } from 'zod';
import { describeError, LatheError } from '../../shared/errors.ts';
import { lineAt } from '../../shared/text.ts';
import { decodeText } from '../files/text.ts';

const MAX_BYTES = 1024 * 1024;

export interface JsonFile<Value> {
  path: string;
  text: string;
  value: Value;
  /** Before the schema dropped unknown keys and filled in defaults. */
  raw: unknown;
}

function refuse(file: string, text: string, offset: number, problem: string): LatheError {
  return new LatheError(`${file}:${lineAt(text, offset)}: ${problem}`, { code: 'bad-settings' });
}

function readText(file: string): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new LatheError('It is not a regular file.');
    if (stats.size > MAX_BYTES) throw new LatheError('It is over the 1 MB limit for settings.');
    return decodeText(readFileSync(file)).text;
  } catch (error) {
    throw new LatheError(`Cannot read ${file}. ${describeError(error)}`, { code: 'bad-settings' });
  }
}

/**
 * Reads the first of `candidates` that exists. An empty file is `{}`; a fault names the file and line. With
 * `parsed`, a text that has not changed is not parsed again.
 */
export function readJsonFile<Value>(
  candidates: string[],
  schema: z.ZodType<Value>,
  parsed?: Map<string, JsonFile<Value>>,
): JsonFile<Value> | undefined {
  const file = candidates.find((candidate) => existsSync(candidate));
  if (!file) return undefined;
  const text = readText(file);
  const known = parsed?.get(file);
  const result = known?.text === text ? known : parseFile(file, text, schema);
  parsed?.set(file, result);
  return result;
}

function parseFile<Value>(file: string, text: string, schema: z.ZodType<Value>): JsonFile<Value> {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const fault = printParseErrorCode(errors[0].error)
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase();
    throw refuse(file, text, errors[0].offset, `not valid JSON (${fault})`);
  }

  const raw: unknown = tree ? getNodeValue(tree) : {};
  const parsed = schema.safeParse(raw);
  if (parsed.success) return { path: file, text, value: parsed.data, raw };
  const [issue] = parsed.error.issues;
  const keys = (issue?.path ?? []).filter((key) => typeof key !== 'symbol');
  const stranger = issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  const node =
    tree && (findNodeAtLocation(tree, [...keys, ...stranger]) ?? findNodeAtLocation(tree, keys.slice(0, -1)));
  const problem = issue?.message.replace(/^Invalid (input|option): /, '') ?? 'not valid';
  throw refuse(file, text, node?.offset ?? 0, keys.length > 0 ? `"${keys.join('.')}": ${problem}` : problem);
}
