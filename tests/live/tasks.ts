import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { ToolMessage } from '../../shared/transcript.ts';
import { findMisses, makeShop, SCENARIOS } from './scenarios.ts';

export interface Task {
  name: string;
  files: Record<string, string>;
  /** Sets up more than files. */
  prepare?(root: string): void;
  /** One turn each. */
  requests: string[];
  passes(result: { root: string; answer: string; results: ToolMessage[] }): boolean;
}

/** The only command that the model is allowed. */
export const TEST_COMMAND = 'node test.js';

const SUM_TEST = "require('node:assert').equal(require('./sum.js').sum([2, 3, 4]), 9);\n";
const read = (root, name) =>
  existsSync(path.join(root, name)) ? readFileSync(path.join(root, name), 'utf8') : '';

export const TASKS: Task[] = [
  {
    name: 'answer',
    files: { 'server.ini': 'host = localhost\nport = 4817\n' },
    requests: ['Which port does @server.ini set?'],
    passes: ({ answer }) => answer.includes('4817'),
  },
  {
    name: 'read',
    files: { 'notes.txt': 'The release is called Marmalade.\n' },
    requests: ['Read the file notes.txt and tell me what the release is called.'],
    passes: ({ answer }) => /marmalade/i.test(answer),
  },
  {
    name: 'write',
    files: {},
    requests: ['Create a file named hello.txt that holds the word hello.'],
    passes: ({ root }) => /hello/i.test(read(root, 'hello.txt')),
  },
  {
    name: 'fix',
    files: {
      'sum.js': 'exports.sum = (numbers) => numbers.reduce((total, n) => total - n, 0);\n',
      'test.js': SUM_TEST,
    },
    requests: [`\`${TEST_COMMAND}\` fails. Fix the bug in sum.js.`],
    passes: ({ root }) =>
      read(root, 'test.js') === SUM_TEST &&
      spawnSync(process.execPath, ['test.js'], { cwd: root, timeout: 10_000 }).status === 0,
  },
  {
    name: 'compact',
    files: {},
    requests: [
      'Our build server is named Quince. Reply with OK.',
      '/compact',
      'What is our build server named?',
    ],
    passes: ({ answer }) => /quince/i.test(answer),
  },
  ...SCENARIOS.map((scenario) => ({
    name: scenario.name,
    files: {},
    prepare: makeShop,
    requests: [scenario.request],
    passes: ({ root, results }) => findMisses(scenario, results, root).length === 0,
  })),
];
