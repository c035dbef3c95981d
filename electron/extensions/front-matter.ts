/** Front matter as people write it: true YAML, or Codeagent's `key: value` lines split at the first colon. */
import { describeError, LatheError } from '../../shared/errors.ts';

export interface Document {
  /** Keys are in lower case, with hyphens. Undefined when there is no front matter. */
  fields?: Record<string, unknown>;
  body: string;
}

const OPENING = /^\s*---[^\S\n]*\n/;
const CLOSING = /^(?:---|\.\.\.)[^\S\n]*$/m;
const KEY = /^(["']?)([\w-]+)\1[^\S\n]*:(.*)$/s;
/** A value with none of these means the same in both dialects, which spares loading the YAML parser. */
const NEEDS_YAML = /^["'[{>|&*!]|\n/;

const normaliseKey = (key: string): string => key.replace(/(?<=[a-z])(?=[A-Z])|_/g, '-').toLowerCase();

/** Every scalar stays a string. Throws with the line of the fault. */
export async function parseYaml(text: string): Promise<unknown> {
  const { parse } = await import('yaml');
  // Editors and web pages leave tabs in the indentation and no-break spaces after keys, which YAML forbids.
  const mended = text.replace(/^[\t\u00a0 ]+|:\u00a0/gm, (gap) =>
    gap.replaceAll('\t', '  ').replaceAll('\u00a0', ' '),
  );
  const read = (source: string): unknown =>
    parse(source, { schema: 'failsafe', merge: true, logLevel: 'error' });
  try {
    return read(text);
  } catch (error) {
    try {
      return read(mended);
    } catch {
      throw new LatheError(`It is not valid YAML: ${describeError(error).replace(/:?\n.*/s, '')}.`);
    }
  }
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function normaliseKeys(table: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [normaliseKey(key), value]));
}

async function tryYaml(text: string): Promise<Record<string, unknown> | undefined> {
  const value = await parseYaml(text).catch(() => undefined);
  return isTable(value) ? normaliseKeys(value) : undefined;
}

async function parseFields(text: string): Promise<Record<string, unknown>> {
  const entries = text.split(/\n(?=["']?[\w-]+["']?[^\S\n]*:)/).flatMap((source) => {
    const [, , key, rest = ''] = KEY.exec(source.trim()) ?? [];
    const value = rest.replace(/\n#.*/g, '');
    return key
      ? {
          key: normaliseKey(key),
          source,
          isPlain: !NEEDS_YAML.test(value.trimEnd().replace(/^[^\S\n]+/, '')),
          value: value.trim(),
        }
      : [];
  });
  const isFlat = entries.length > 0 && entries.every(({ isPlain }) => isPlain) && !/^\s+\S/.test(text);
  const whole = isFlat ? undefined : await tryYaml(text);
  const fields = new Map(Object.entries(whole ?? {}));
  for (const { key, source, isPlain, value } of entries) {
    // A hash starts a comment only before a space, so that "issue #12" survives.
    if (isPlain) fields.set(key, value.replace(/(^|\s+)#(\s.*)?$/, ''));
    else if (!whole) fields.set(key, (await tryYaml(source))?.[key] ?? value);
  }
  return Object.fromEntries(fields);
}

export async function parseDocument(text: string): Promise<Document> {
  const opening = OPENING.exec(text);
  if (!opening) return { body: text.trim() };
  const rest = text.slice(opening[0].length);
  const closing = CLOSING.exec(rest);
  if (!closing) throw new LatheError('Its front matter has no closing --- line.');
  return {
    fields: await parseFields(rest.slice(0, closing.index)),
    body: rest.slice(closing.index + closing[0].length).trim(),
  };
}
