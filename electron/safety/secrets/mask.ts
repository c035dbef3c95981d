/** Replaces secrets in what tools return, so that they reach neither the transcript nor a provider. */

const MASK_START = '[masked by Lathe: ';

/** Each secret value, with the name that its mask shows. */
export type Secrets = ReadonlyMap<string, string>;

const TOKEN_SHAPES: [name: string, shape: RegExp][] = [
  ['API key', /sk-(?:ant-|or-|proj-)[\w-]{16,}|c?sk-(?=[A-Za-z]*\d)[A-Za-z0-9]{20,}|gsk_[A-Za-z0-9]{20,}/],
  ['GitHub token', /gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}/],
  ['GitLab token', /glpat-[\w-]{20,}/],
  ['AWS key', /(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])/],
  ['Google key', /AIza[\w-]{35}/],
  ['Slack token', /xox[abprs]-[A-Za-z0-9-]{10,}/],
  ['Stripe key', /[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/],
  ['token', /(?:npm|hf)_[A-Za-z0-9]{34,}|pypi-AgE[\w-]{50,}/],
  ['JWT', /eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{8,}/],
];
const TOKENS = new RegExp(
  `(?<![A-Za-z0-9])(?:${TOKEN_SHAPES.map(([, shape]) => `(${shape.source})`).join('|')})`,
  'g',
);
/** A key that was cut short has no last line. */
const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----)((?:(?!-----)[\w\s+/=:,\\|-]){40,20000})/g;
const KEY_LINE = /[A-Za-z0-9+/]{20,}={0,2}/g;

const toMask = (name: string): string => `${MASK_START}${name}]`;

/** A value that could be an everyday word is masked only where it is assigned, so the key is `NAME=value`. */
export function toAssignedSecret(name: string, value: string): string[] {
  return ['', '"', "'"].map((quote) => `${name}=${quote}${value}${quote}`);
}

export function createMask(secrets: Secrets): (text: string) => string {
  const values = [...secrets.keys()].sort((a, b) => b.length - a.length);
  const known = new RegExp(
    values.map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|') || '(?!)',
    'g',
  );
  function maskKnown(value: string): string {
    const name = secrets.get(value) ?? 'secret';
    return value.startsWith(`${name}=`) ? `${name}=${toMask(name)}` : toMask(name);
  }
  return (text) =>
    text.length < 6
      ? text
      : text
          .replace(known, maskKnown)
          .replace(
            PRIVATE_KEY,
            (_whole, start: string, body: string) => start + body.replace(KEY_LINE, toMask('private key')),
          )
          .replace(TOKENS, (_whole, ...groups: unknown[]) =>
            toMask(TOKEN_SHAPES[groups.findIndex(Boolean)]?.[0] ?? 'token'),
          );
}

/** Masks every string in plain data. Whatever holds no secret is returned as it is, not copied. */
export function maskData<Value>(value: Value, mask: (text: string) => string): Value {
  if (typeof value === 'string') return mask(value) as Value;
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  let copy: Record<string, unknown> | undefined;
  for (const [key, inner] of Object.entries(value as Record<string, unknown>)) {
    const masked = maskData(inner, mask);
    if (Object.is(masked, inner)) continue;
    copy ??= (Array.isArray(value) ? [...(value as unknown[])] : { ...value }) as Record<string, unknown>;
    copy[key] = masked;
  }
  return (copy ?? value) as Value;
}

/** Whether `after` has a mask that `before` lacks: written out, it would replace a real secret. */
export function addsMask(before: string, after: string): boolean {
  return after.split(MASK_START).length > before.split(MASK_START).length;
}
