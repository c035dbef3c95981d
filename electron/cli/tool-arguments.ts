import { buffer } from 'node:stream/consumers';
import { describeError, LatheError } from '../../shared/errors.ts';
import { decodeText } from '../files/text.ts';

/** `json` is an object's text, or `-` for standard input. */
export async function readArguments(json: string): Promise<Record<string, unknown>> {
  const text = json === '-' ? decodeText(await buffer(process.stdin)).text : json;
  let input: unknown;
  try {
    input = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new LatheError(`The arguments are not valid JSON: ${describeError(error)}`);
  }
  if (typeof input === 'object' && input !== null && !Array.isArray(input)) return { ...input };
  throw new LatheError('The arguments must be a JSON object, such as {"file_path": "README.md"}.');
}
