/** Tells the model which skills and subagents there are, in a fixed amount of room however many there are. */
import type { Definition } from '../../shared/protocol/extensions.ts';
import { abbreviate } from '../../shared/text.ts';
import type { Extensions } from './extensions.ts';

const SKILLS_LENGTH = 2800;
const SUBAGENTS_LENGTH = 1200;
const DESCRIPTION_LENGTHS = [240, 120, 60];

/** As it is sent, with the escapes of JSON. */
const measure = (text: string): number => JSON.stringify(text).length;

/** With descriptions as long as fit, else names alone, else the first names. Those in `named` never have one. */
function writeIndex(heading: string, described: Definition[], named: Definition[], room: number): string {
  const join = (items: Definition[]): string => items.map(({ name }) => name).join(', ');
  for (const length of DESCRIPTION_LENGTHS) {
    const lines = described.map(({ name, description }) => `- ${name}: ${abbreviate(description, length)}`);
    const text = [heading, ...lines, join(named)].join('\n').trim();
    if (measure(text) <= room) return text;
  }
  const all = [...described, ...named];
  const whole = `${heading}\n${join(all)}`;
  if (measure(whole) <= room) return whole;
  let used = measure(`${heading}\n and 99999 more; a name that is not known finds the nearest.`);
  const shown = all.filter(({ name }) => (used += name.length + 2) <= room);
  return `${heading}\n${join(shown)} and ${all.length - shown.length} more; a name that is not known finds the nearest.`;
}

export async function describeExtensions(
  extensions: Extensions,
  warn: (text: string) => void,
): Promise<string> {
  const [skills, subagents] = await Promise.all([extensions.skills(), extensions.subagents()]);
  [...extensions.pluginFaults(), ...skills.warnings, ...subagents.warnings].forEach((text) => warn(text));
  const offered = skills.items.filter(({ isActive, isManual }) => isActive && !isManual);
  return [
    writeIndex(
      'Skills. When one fits the request, load it with use_skill before you start:',
      offered.filter(({ source }) => source !== 'built-in'),
      offered.filter(({ source }) => source === 'built-in'),
      SKILLS_LENGTH,
    ),
    writeIndex(
      'Subagents for the task tool:',
      subagents.items.filter(({ isActive }) => isActive),
      [],
      SUBAGENTS_LENGTH,
    ),
  ].join('\n\n');
}

/** The answer to a name that is not known: the definitions that share most words with it. */
export function suggestDefinitions(query: string, items: readonly Definition[]): string {
  const words = (query.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? []).map((word) => word.slice(0, 6));
  const count = (text: string): number => words.filter((word) => text.toLowerCase().includes(word)).length;
  const nearest = items
    .map((item) => ({ item, score: 3 * count(item.name) + count(item.description) }))
    .filter(({ item, score }) => item.isActive && (score > 0 || items.length <= 8))
    .sort((a, b) => b.score - a.score)
    .slice(0, 8)
    .map(({ item }) => `\n- ${item.name}: ${abbreviate(item.description, 200)}`);
  return nearest.length > 0 ? ` The nearest:${nearest.join('')}` : '';
}
