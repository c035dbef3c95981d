import type { ToolCall } from '../../shared/transcript.ts';

const CUT_OFF =
  'This call was not run: your reply hit the output limit before its arguments were complete. Do the work in smaller calls, such as writing part of a file and appending the rest.';

/** Arguments are parsed strictly, because JSON that was repaired could write half a file. */
export function parseArguments(json: string, wasCutOff: boolean): Pick<ToolCall, 'input' | 'defect'> {
  if (json.trim() === '' && !wasCutOff) return { input: {} };
  try {
    const input: unknown = JSON.parse(json);
    if (typeof input === 'object' && input !== null && !Array.isArray(input)) return { input: { ...input } };
  } catch {
    // Worded below.
  }
  return {
    input: {},
    defect: wasCutOff
      ? CUT_OFF
      : 'This call was not run: its arguments are not a valid JSON object. Send it again.',
  };
}
