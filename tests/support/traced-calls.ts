import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { lowerTree } from '../../electron/analysis/ir/lower.ts';
import { languageOf } from '../../electron/analysis/languages/index.ts';
import type { SyntaxNode } from '../../electron/analysis/languages/syntax.ts';
import { viewOf } from './analysis.ts';

/** Records where the function that has just been entered was called from. Built-in frames are looked through. */
const TRACER = `
const seen = new Set();
globalThis.__enter = (id) => {
  Error.prepareStackTrace = (_, frames) => frames;
  const frames = new Error().stack.slice(2).filter((frame) => frame.getFileName());
  Error.prepareStackTrace = undefined;
  for (const frame of frames.slice(0, 6)) if (frame.isAsync()) frames.splice(frames.indexOf(frame), 1);
  seen.add(JSON.stringify([id, frames.map((frame) => [frame.getFileName(), frame.getPosition(), frame.isConstructor()])]));
};
process.on('exit', () => require('node:fs').writeSync(3, '[' + [...seen] + ']'));
`;

interface Insertion {
  at: number;
  text: string;
}

function listInsertions(node: SyntaxNode, ids: Map<string, string>): Insertion[] {
  const below = node.children.flatMap((child) => listInsertions(child, ids));
  const [id, body] = [ids.get(`${node.startIndex}-${node.endIndex}`), node.childForFieldName('body')];
  if (!id || !body) return below;
  const enter = `__enter(${JSON.stringify(id)})`;
  return body.type === 'statement_block'
    ? [{ at: body.startIndex + 1, text: `${enter};` }, ...below]
    : [{ at: body.startIndex, text: `(${enter},` }, ...below, { at: body.endIndex, text: ')' }];
}

/**
 * Runs a JavaScript program in Node and returns the calls that happened, as `caller -> callee`. A function that the
 * event loop calls has no caller, and is listed under `unattributed`. `failed` means that the program threw.
 */
export async function traceCalls(texts: Record<string, string>, entry: string) {
  const project = await viewOf(texts);
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'lathe-trace-')));
  const locators = new Map<string, (offset: number) => { id: string; isInClass: boolean }>();
  for (const file of project.files()) {
    const label = project.label(file);
    const tree = project.tree(file)!;
    const { functions, classes } = lowerTree(languageOf(file)!, tree, project.facts(file)!, label);
    const ids = new Map(functions.slice(1).map(({ start, end, id }) => [`${start}-${end}`, id]));
    const insertions = listInsertions(tree.rootNode, ids).sort((a, b) => a.at - b.at);
    const traced = insertions.reduceRight(
      (text, { at, text: added }) => text.slice(0, at) + added + text.slice(at),
      project.text(file)!,
    );
    mkdirSync(path.dirname(path.join(folder, label)), { recursive: true });
    writeFileSync(path.join(folder, label), traced);
    locators.set(path.join(folder, label), (position) => {
      let offset = position;
      for (const { at, text } of insertions) if (at < offset) offset = Math.max(at, offset - text.length);
      const around = functions
        .filter(({ start, end }) => start <= offset && offset < end)
        .sort((a, b) => a.start - b.start);
      return {
        id: (around.at(-1) ?? functions[0]!).id,
        isInClass: classes.some(({ start }) => start === offset),
      };
    });
  }
  const isModule =
    Object.values(texts).some((text) => /^(import|export) /m.test(text)) && !entry.endsWith('.mjs');
  writeFileSync(path.join(folder, 'package.json'), JSON.stringify(isModule ? { type: 'module' } : {}));
  writeFileSync(path.join(folder, 'tracer.cjs'), TRACER);
  const run = spawnSync(process.execPath, ['-r', './tracer.cjs', entry], {
    cwd: folder,
    timeout: 20_000,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  rmSync(folder, { recursive: true });

  const calls = new Set<string>();
  const unattributed = new Set<string>();
  for (const [callee, frames] of JSON.parse(String(run.output[3]) || '[]') as [
    string,
    [string, number, boolean][],
  ][]) {
    // A constructor that is not written has a frame at the start of its class.
    const caller = frames
      .map(([file, position, isConstructor]) => ({
        ...locators.get(file.replace('file://', ''))?.(position),
        isConstructor,
      }))
      .find(({ isInClass, isConstructor }) => !(isInClass && isConstructor));
    if (caller?.id) calls.add(`${caller.id} -> ${callee}`);
    else unattributed.add(callee);
  }
  return { calls, unattributed, failed: run.status !== 0 };
}
