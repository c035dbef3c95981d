// The lint rule that keeps imports pointing down the layers described in docs/architecture.md.
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The folders of `electron/`, top first. Folders on one row may import each other. */
const LAYERS = [
  ['desktop'],
  ['cli', 'api'],
  ['web'],
  ['mcp'],
  ['host'],
  ['agent'],
  ['providers'],
  ['extensions'],
  ['tools'],
  ['safety'],
  ['analysis'],
  ['files', 'git', 'shell', 'store', 'config'],
  ['contracts'],
];
const SOURCE_AREAS = ['electron', 'renderer', 'shared'];

const rank = (folder) => LAYERS.findIndex((row) => row.includes(folder));
const partsOf = (file) => path.relative(ROOT, file).split(path.sep);

/** Says why `file` may not import `source`, or returns undefined when it may. */
export function findViolation(file, source) {
  const [area, folder] = partsOf(file);
  if (!SOURCE_AREAS.includes(area)) return undefined;
  if (source === 'electron') {
    return area === 'electron' && folder === 'desktop'
      ? undefined
      : 'Only electron/desktop/ imports Electron.';
  }
  if (isBuiltin(source)) return area === 'electron' ? undefined : `${area}/ does not import Node.`;
  if (!source.startsWith('.')) return undefined;

  const [targetArea, targetFolder] = partsOf(path.resolve(path.dirname(file), source));
  if (['shared', 'resources', 'package.json'].includes(targetArea)) return undefined;
  if (targetArea !== area) return `${area}/ does not import ${targetArea}/.`;
  if (area !== 'electron') return undefined;
  if (rank(folder) < 0) return `electron/${folder} is not one of the layers.`;
  return rank(targetFolder) < rank(folder)
    ? `${folder}/ is below ${targetFolder}/ and may not import it.`
    : undefined;
}

const layers = {
  create(context) {
    const check = ({ source }) => {
      const message = typeof source?.value === 'string' && findViolation(context.filename, source.value);
      if (message) context.report({ node: source, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};

export default { meta: { name: 'lathe' }, rules: { layers } };
