import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { createProgram } from '../../electron/cli/program.ts';
import { installPath } from '../../electron/config/install.ts';
import manifest from '../../package.json' with { type: 'json' };

const PAGES = [
  installPath('README.md'),
  ...readdirSync(installPath('docs')).flatMap((name) =>
    name.endsWith('.md') ? installPath('docs', name) : [],
  ),
];

const read = (page: string) => readFileSync(page, 'utf8');

/** What `pattern` captures in any page and `isWrong` picks, each with its page. */
function findFaults(pattern: RegExp, isWrong: (found: string, page: string) => boolean) {
  return PAGES.flatMap((page) =>
    [...read(page).matchAll(pattern)]
      .filter(([, found]) => isWrong(found, page))
      .map(([, found]) => `${path.basename(page)}: ${found}`),
  );
}

const listAnchors = (page: string) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

it('links only to pages and headings that exist, and from the README to every page', () => {
  function isBroken(link: string, page: string) {
    const [file, anchor] = link.split('#');
    const target = file ? path.resolve(path.dirname(page), file) : page;
    return !existsSync(target) || (anchor !== undefined && !listAnchors(target).includes(anchor));
  }
  expect(findFaults(/\]\((?!https?:)([^)\s]+)\)/g, isBroken)).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !read(PAGES[0]).includes(`(docs/${path.basename(page)})`))).toEqual(
    [],
  );
});

it('names only commands and flags that exist', () => {
  const program = createProgram();
  const findChild = (parent, name) => parent.commands.find((child) => child.name() === name);
  function isUnknown(line: string) {
    const words = line.replace(/"[^"]*"|'[^']*'| -- .*| # .*/g, ' "" ').match(/[^\s[\]]+/g);
    if (/^[a-z]/.test(words[0]) && !findChild(program, words[0])) return true;
    const command = findChild(program, words[0]) ?? program;
    const inner = findChild(command, words[1]) ?? findChild(command, 'list');
    const flags = [command, inner].flatMap((one) => one?.options.map(({ long }) => long) ?? []);
    return words.some((word) => /^--\w/.test(word) && word !== '--help' && !flags.includes(word));
  }
  expect(findFaults(/(?:^|`|^\$ |\| )lathe ([^`\n]+)/gm, isUnknown)).toEqual([]);
  expect(findFaults(/npm run (?:-s )?([\w:]+)/g, (script) => !(script in manifest.scripts))).toEqual([]);
});

it('names only source files that exist', () => {
  const paths = /`((?:electron|renderer|shared|resources|scripts|tests)\/[a-z\d/.-]*)`/g;
  // That page also names folders of the corpora.
  const isGone = (file: string, page: string) =>
    !page.endsWith('benchmarks.md') && !existsSync(installPath(file));
  expect(findFaults(paths, isGone)).toEqual([]);
});
