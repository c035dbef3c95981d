/** Finds the language server that is installed for a file. Nothing is ever downloaded. */
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import type { Environment } from '../../shell/environment.ts';

const LANGUAGE_IDS: Record<string, string> = {
  '.ts': 'typescript',
  '.mts': 'typescript',
  '.cts': 'typescript',
  '.tsx': 'typescriptreact',
  '.js': 'javascript',
  '.mjs': 'javascript',
  '.cjs': 'javascript',
  '.jsx': 'javascriptreact',
  '.py': 'python',
  '.pyi': 'python',
  '.go': 'go',
};
const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv'];
const isWindows = process.platform === 'win32';

export interface InstalledServer {
  name: string;
  command: string[];
  /** TypeScript before 7 has a protocol of its own. */
  protocol: 'lsp' | 'tsserver';
  /** The workspace folder that it serves. */
  root: string;
  env?: Environment;
  /** What it is told when it asks for its settings, by section. */
  settings?: Record<string, object>;
}

export const languageIdOf = (file: string): string | undefined =>
  LANGUAGE_IDS[path.extname(file).toLowerCase()];

function listAncestors(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...listAncestors(folder)];
}

function findProgram(
  names: readonly string[],
  near: readonly string[],
  env: Environment,
): string | undefined {
  const folders = [
    ...near,
    ...(env.PATH ?? env.Path ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder)),
  ];
  const spellings = names.flatMap((name) => (isWindows ? [`${name}.exe`, `${name}.cmd`] : name));
  return folders
    .flatMap((folder) => spellings.map((name) => path.join(folder, name)))
    .find((file) => existsSync(file));
}

/** The project's own version before a global one. */
function findTypeScript(file: string, root: string, env: Environment): InstalledServer | undefined {
  const global = ['tsc', 'typescript-language-server'].flatMap((name) => findProgram([name], [], env) ?? []);
  const folders = [file, ...global.map((program) => realpathSync(program))].flatMap(listAncestors);
  const home = folders
    .map((folder) => path.join(folder, 'node_modules', 'typescript'))
    .find((folder) => existsSync(folder));
  if (!home) return undefined;
  const server = { name: 'TypeScript', root, env: { ELECTRON_RUN_AS_NODE: '1' } };
  const older = path.join(home, 'lib', 'tsserver.js');
  return existsSync(older)
    ? {
        ...server,
        protocol: 'tsserver',
        command: [process.execPath, older, '--disableAutomaticTypingAcquisition'],
      }
    : {
        ...server,
        protocol: 'lsp',
        command: [process.execPath, path.join(home, 'bin', 'tsc'), '--lsp', '--stdio'],
      };
}

function findPyright(root: string, env: Environment): InstalledServer | undefined {
  const bins = VIRTUAL_ENVIRONMENTS.map((name) => path.join(root, name, isWindows ? 'Scripts' : 'bin'));
  const near = [...bins, path.join(root, 'node_modules', '.bin')];
  const program = findProgram(['pyright-langserver', 'basedpyright-langserver'], near, env);
  const pythonPath = findProgram(['python'], bins, {});
  if (!program) return undefined;
  return {
    name: 'Pyright',
    root,
    protocol: 'lsp',
    command: [program, '--stdio'],
    settings: { python: { pythonPath } },
  };
}

export function findServer(file: string, root: string, env: Environment): InstalledServer | undefined {
  const language = languageIdOf(file);
  if (language === 'python') return findPyright(root, env);
  if (language !== 'go') return language ? findTypeScript(file, root, env) : undefined;
  const program = findProgram(['gopls'], [], env);
  return program
    ? {
        name: 'gopls',
        root,
        protocol: 'lsp',
        command: [program],
        settings: { gopls: { pullDiagnostics: true } },
      }
    : undefined;
}
