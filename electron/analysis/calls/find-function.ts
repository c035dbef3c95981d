import type { CallNode } from '../../../shared/call-graph.ts';
import { LatheError } from '../../../shared/errors.ts';
import { suggestNames } from '../../../shared/near-matches.ts';

const MAX_LISTED = 8;

const endsWithPart = (whole: string, end: string, separator: string): boolean =>
  whole === end || whole.endsWith(separator + end);

function isInFile({ file }: CallNode, wanted: string): boolean {
  const module = file.replace(/(\/(__init__|index|mod))?\.\w+$/, '').replaceAll('/', '.');
  return endsWithPart(file, wanted, '/') || endsWithPart(module, wanted, '.');
}

/** The ways to split what was typed into a file or module, and a name. */
function listReadings(text: string): { file?: string; name: string }[] {
  const tagged = /^\w+::(.+)::\w+::(.+)$/.exec(text);
  if (tagged) return [{ file: tagged[1], name: tagged[2] ?? '' }];
  const spelling = text.replaceAll('::', '.').replace(/^\.\//, '');
  const placed = /^([^<]+):(.+)$/.exec(spelling);
  if (placed) return [{ file: placed[1], name: placed[2] ?? '' }];
  const dotted = [...spelling.matchAll(/\./g)].map(({ index }) => ({
    file: spelling.slice(0, index),
    name: spelling.slice(index + 1),
  }));
  return [{ name: spelling }, ...dotted, { file: spelling, name: '<module>' }];
}

/**
 * The functions that `text` names: an id, `name`, `Class.method`, `pkg.mod.name`, `python::pkg.mod::function::name`,
 * a file for its top-level code, or a class for its methods. Fails with near matches if there is none.
 */
export function findFunctions(nodes: readonly CallNode[], text: string): CallNode[] {
  const exact = nodes.find(({ id }) => id === text);
  if (exact) return [exact];
  const readings = listReadings(text.trim());
  const tests = [
    (own: string, name: string) => own === name,
    (own: string, name: string) => endsWithPart(own, name, '.'),
    (own: string, name: string) => endsWithPart(own.replace(/\.?[^.]*$/, ''), name, '.'),
  ];
  for (const fits of tests) {
    for (const { file, name } of readings) {
      const found = nodes.filter((node) => fits(node.name, name) && (!file || isInFile(node, file)));
      if (found.length > 0) return found;
    }
  }
  const name = readings[0]?.name ?? text;
  const elsewhere = nodes.filter((node) => endsWithPart(node.name, name, '.')).map(({ id }) => id);
  const names = nodes
    .flatMap((node) => [node.name, node.name.slice(node.name.lastIndexOf('.') + 1)])
    .filter((each) => !each.includes('<'));
  const hint =
    elsewhere.length > 0 ? ` Did you mean ${elsewhere.slice(0, 3).join(' or ')}?` : suggestNames(name, names);
  throw new LatheError(`No function is called ${text}.${hint}`, { code: 'not-found' });
}

export function findFunction(nodes: readonly CallNode[], text: string): CallNode {
  const found = findFunctions(nodes, text);
  if (found.length === 1 && found[0]) return found[0];
  const more = found.length > MAX_LISTED ? ` and ${found.length - MAX_LISTED} more` : '';
  throw new LatheError(
    `${text} could be ${found
      .slice(0, MAX_LISTED)
      .map(({ id }) => id)
      .join(', ')}${more}. Give one of these ids.`,
    { code: 'invalid' },
  );
}
