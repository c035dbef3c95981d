/** Real renames and moves in a real project, made from the resolver's references and by plain editing. */
import path from 'node:path';
import {
  isReadable,
  listReferences,
  readSourceFile,
} from '../../../electron/analysis/equivalence/source-file.ts';
import type { ProjectView } from '../../../electron/analysis/index/project-view.ts';
import { findOverrideFamily, findReferences } from '../../../electron/analysis/index/references.ts';
import { languageOf } from '../../../electron/analysis/languages/index.ts';

export type Texts = Map<string, string>;
export type Pick = <Item>(items: readonly Item[]) => Item | undefined;

export interface Refactoring {
  kind: string;
  /** The new text of each file that changes, by absolute path. */
  texts: Texts;
}

export function rename(project: ProjectView, file: string, pick: Pick): Refactoring | undefined {
  const { bindings, scopes, references } = project.facts(file)!;
  const kind = pick(['variable', 'parameter', 'function', 'method', 'class'])!;
  const binding = pick(
    bindings.filter(
      (each) =>
        each.kind === kind &&
        /^[a-zA-Z]\w+$/.test(each.name) &&
        !/^(main|init|constructor|self|cls)$/.test(each.name),
    ),
  );
  if (!binding || (kind === 'class' && file.endsWith('.java') && scopes[binding.scope]?.kind === 'module'))
    return undefined;
  const index = bindings.indexOf(binding);
  const isLocal = kind === 'variable' && binding.scope !== 0;
  const uses = isLocal
    ? references.flatMap((reference, at) =>
        reference.binding === index ? { file, reference: at, confidence: 1 } : [],
      )
    : findOverrideFamily(project, { kind: 'binding', file, binding: index }).flatMap((target) =>
        findReferences(project, target),
      );
  if (uses.some(({ confidence }) => confidence < 0.9)) return undefined;
  const spelt = `${binding.name}_x`;
  const texts: Texts = new Map();
  const places = new Map(
    uses.map((use) => [
      `${use.file} ${use.reference}`,
      { file: use.file, ...project.facts(use.file)!.references[use.reference]! },
    ]),
  );
  for (const { file: own, name, offset, shorthand } of [...places.values()].sort(
    (a, b) => b.offset - a.offset,
  )) {
    const text = texts.get(own) ?? project.text(own)!;
    if (name === binding.name)
      texts.set(
        own,
        text.slice(0, offset) +
          (shorthand === 'property' ? `${name}: ${spelt}` : spelt) +
          text.slice(offset + name.length),
      );
  }
  return { kind: `rename ${isLocal ? 'local' : kind}`, texts };
}

/** Moves a function that needs nothing else from its file into a new file beside it. */
export function move(project: ProjectView, file: string, pick: Pick): Refactoring | undefined {
  const source = readSourceFile(project, file);
  const family = languageOf(file)?.family;
  if (!isReadable(source) || family === 'java') return undefined;
  const {
    facts,
    source: { text },
  } = source;
  const candidates = source.statements.filter(
    (statement) =>
      /^(export |pub(\(crate\))? )?(async )?(def|function|func|fn) \w/.test(
        text.slice(statement.shape.start, statement.shape.end),
      ) &&
      !/^(main|init|test|Test|Example|Benchmark)/.test(statement.name ?? '') &&
      listReferences(statement).every(
        ({ binding, name }) =>
          facts.bindings[binding]?.scope !== 0 ||
          name === statement.name ||
          (family === 'go' && facts.bindings[binding]?.kind !== 'import'),
      ),
  );
  const statement = pick(candidates);
  if (!statement || facts.definitions.filter(({ name }) => name === statement.name).length > 1)
    return undefined;
  const { name, shape } = statement;
  const code = text.slice(shape.start, shape.end);
  const isTest = file.endsWith('_test.go');
  const target = path.join(path.dirname(file), `moved_part${isTest ? '_test' : ''}${path.extname(file)}`);
  const replace = (by: string) => text.slice(0, shape.start) + by + text.slice(shape.end);
  const opening = source.statements
    .filter(({ node }) => /^(from __future__|['"]use strict|package )/.test(node.text))
    .map(({ node }) => `${node.text}\n\n`)
    .join('');
  const isExported = /^(export|pub)\b/.test(code);
  const isCommon = !/^(import|export) /m.test(text);
  const extension = /from '\.[^']*(\.js)'/.exec(text)?.[1] ?? '';
  const inner = path.join(
    /^(mod|lib|main)\.rs$/.test(path.basename(file)) ? path.dirname(file) : file.slice(0, -3),
    'moved_part.rs',
  );
  const results: Record<string, [string, string, string]> = {
    python: [
      replace(
        `from ${project.has(path.join(path.dirname(file), '__init__.py')) ? '.' : ''}moved_part import ${name}`,
      ),
      target,
      `${opening}${code}\n`,
    ],
    go: [replace(''), target, `${source.header.map((line) => `${line}\n\n`).join('')}${opening}${code}\n`],
    rust: [
      replace(`mod moved_part;\n${/^pub\S* /.exec(code)?.[0] ?? ''}use moved_part::${name};`),
      inner,
      `${isExported ? '' : 'pub '}${code}\n`,
    ],
    javascript: isCommon
      ? [
          text.slice(0, text.indexOf(opening.trim()) + opening.trim().length) +
            `\nconst { ${name} } = require('./moved_part');\n` +
            replace('').slice(text.indexOf(opening.trim()) + opening.trim().length),
          target,
          `${opening}${code}\nmodule.exports = { ${name} };\n`,
        ]
      : [
          replace(
            `import { ${name} } from './moved_part${extension}';${isExported ? `\nexport { ${name} };` : ''}`,
          ),
          target,
          `${isExported ? '' : 'export '}${code}\n`,
        ],
  };
  const [rest, created, content] = results[family!]!;
  return {
    kind: 'move',
    texts: new Map([
      [file, rest],
      [created, content],
    ]),
  };
}
