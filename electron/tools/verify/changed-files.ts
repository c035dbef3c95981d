/** Turns two versions of a file's bytes into texts, and objects to whatever the texts would hide. */
import { isUtf8 } from 'node:buffer';
import { logic, unknown, type Objection } from '../../analysis/equivalence/comparison.ts';
import type { ChangedFile } from '../../analysis/equivalence/review.ts';
import { MAX_FILE_BYTES } from '../../files/read.ts';
import { decodeText, isBinary } from '../../files/text.ts';
import { FileMode, type Version } from '../../git/trees.ts';

function findOpaqueReason(versions: Version[]): string | undefined {
  if (versions.some(({ mode }) => mode === FileMode.submodule)) return 'a submodule';
  if (versions.some(({ bytes }) => !bytes))
    return `larger than ${MAX_FILE_BYTES / 1024 ** 2} MB, or not in this clone`;
  return versions.some(({ bytes }) => bytes && isBinary(bytes)) ? 'a binary file' : undefined;
}

function findByteObjection(path: string, before: Buffer, after: Buffer): Objection | undefined {
  const [old, current] = [decodeText(before), decodeText(after)];
  if (!isUtf8(before) || !isUtf8(after)) {
    const listWide = (bytes: Buffer): string => bytes.filter((byte) => byte > 127).join();
    if (old.encoding !== current.encoding || listWide(before) !== listWide(after))
      return unknown('it is not UTF-8, and its encoding or its text outside ASCII changed');
  }
  const [oldHead, newHead] = [before, after].map((bytes) =>
    /^(\uFEFF?)[^\r\n]*(\r?)/.exec(bytes.subarray(0, 400).toString()),
  );
  const markChanged = oldHead?.[1] !== newHead?.[1];
  if (current.text.startsWith('#!') && (markChanged || oldHead?.[2] !== newHead?.[2]))
    return logic('the bytes around its #! line changed');
  if (markChanged && path.endsWith('.java')) return logic('javac does not accept a byte order mark');
  return after.includes('\r') && !after.includes('\n')
    ? unknown('its lines end in carriage returns alone')
    : undefined;
}

/** Text that moves into or out of such a file reads the same here, and may not to its compiler. */
const findLoneObjection = ([only]: Version[]): Objection | undefined =>
  only?.bytes && !isUtf8(only.bytes) ? unknown('it is not UTF-8') : undefined;

function findModeObjection([first, second]: Version[]): Objection | undefined {
  if (first?.mode === FileMode.link || second?.mode === FileMode.link) return unknown('a symbolic link');
  if (second)
    return first?.mode === second.mode
      ? undefined
      : logic(`its mode changed from ${first?.mode} to ${second.mode}`);
  return first?.mode === FileMode.executable
    ? unknown('an executable file may be run by its name')
    : undefined;
}

export function toChangedFile(
  path: string,
  before: Version | undefined,
  after: Version | undefined,
  isHidden = false,
): ChangedFile {
  const versions = [before ?? [], after ?? []].flat();
  const opaque = isHidden ? 'hidden by a rule' : findOpaqueReason(versions);
  if (opaque)
    return {
      path,
      before: before ? '' : null,
      after: after ? '' : null,
      opaque: true,
      objection: unknown(opaque),
    };
  const [old = null, current = null] = [before, after].map(
    (version) => version?.bytes && decodeText(version.bytes).text,
  );
  const objection =
    findModeObjection(versions) ??
    (before?.bytes && after?.bytes
      ? findByteObjection(path, before.bytes, after.bytes)
      : findLoneObjection(versions));
  return { path, before: old, after: current, ...(objection && { objection }) };
}
