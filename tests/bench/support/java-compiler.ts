import { execFileSync } from 'node:child_process';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { ProjectView } from '../../../electron/analysis/index/project-view.ts';
import { installPath } from '../../../electron/config/install.ts';

/** Answers as a language server would, from javac's own attribution. */
export function askJavaCompiler(project: ProjectView) {
  const files = project.files().filter((file) => /(?<!module-info)\.java$/.test(file));
  const program = installPath('tests', 'bench', 'support', 'Definitions.java');
  const rows = execFileSync('java', [program, ...files], { encoding: 'utf8', maxBuffer: 2 ** 30 })
    .split('\n')
    .map((row) => row.split('\t'));
  const declarations = new Map(rows.map(([file, offset, ...declared]) => [`${file} ${offset}`, declared]));
  async function request(_method: string, { textDocument, position }) {
    const from = fileURLToPath(textDocument.uri);
    const [file, offset] =
      declarations.get(
        `${from} ${project.source(from)!.offsetAt(position.line + 1, position.character + 1)}`,
      ) ?? [];
    if (!file) return file === undefined ? [] : [{ uri: 'jdk:' }];
    const source = project.source(file)!;
    const start = { line: source.lineAt(Number(offset)) - 1, character: source.columnAt(Number(offset)) - 1 };
    return [{ uri: pathToFileURL(file).href, range: { start } }];
  }
  return { request, notify() {}, stop() {} };
}
