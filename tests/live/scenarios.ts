// Code Hacker's thirteen scenarios. `npm test` scripts the model's calls, and `npm run test:live` lets a real model
// choose them. Either way the tools are real, and it is what they return that is judged.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { ToolMessage } from '../../shared/transcript.ts';

export interface Scenario {
  name: string;
  request: string;
  /** What the scripted model calls, one reply each. */
  calls: [name: string, input: object][];
  /** Other tools that would do. */
  alternatives?: string[];
  /** Each must be in a result of those tools. */
  finds: RegExp[];
  /** None may be. */
  lacks?: RegExp[];
  leaves?: Record<string, RegExp>;
}

const ROUNDING = 'def round_money(amount):\n    return round(amount, 2)\n';
const discount = (percent) => `def discount(total, quantity):
    if quantity >= 10:
        return total * ${percent} // 100
    return 0
`;
const cart = (imports) => `${imports}

class Cart:
    def __init__(self):
        self.lines = []

    def total(self):
        gross = sum(price * count for price, count in self.lines)
        return gross - discount(gross, len(self.lines))
`;
const CHECKOUT = `from shop.cart import Cart
from shop.pricing import discount


def quote(total):
    # A discount needs ten lines.
    return discount(total, 1), Cart()
`;
const SHIPPING = `def shipping_cost(zone, weight):
${Array.from({ length: 24 }, (_, zone) => `    if zone == ${zone}:\n        return weight * ${zone + 2}\n`).join('')}    return None
`;
const JENKINSFILE = `pipeline {
  agent any
  stages {
    stage('Build') { steps { sh 'python -m build' } }
    stage('Test') { steps { sh 'python -m pytest' } }
    stage('Deploy') { when { branch 'main' }; steps { sh './deploy.sh' } }
  }
}
`;

type Commit = [author: string, day: string, subject: string, files: Record<string, string>];

const HISTORY: Commit[] = [
  [
    'Setup',
    '01-05',
    'Start the shop',
    { 'pyproject.toml': '[project]\nname = "shop"\n', 'shop/__init__.py': '' },
  ],
  ['Pricing Team', '02-03', 'Add discounts', { 'shop/pricing.py': `${discount(5)}\n\n${ROUNDING}` }],
  ['Cart Team', '03-02', 'Add the cart', { 'shop/cart.py': cart('from shop.pricing import discount\n') }],
  [
    'Cart Team',
    '04-06',
    'Add checkout',
    { 'shop/checkout.py': CHECKOUT, 'web/total.js': 'export const total = 0;\n' },
  ],
  ['Cart Team', '05-04', 'Price shipping', { 'shop/shipping.py': SHIPPING }],
  ['Sales Team', '06-01', 'Raise the discount', { 'shop/pricing.py': `${ROUNDING}\n\n${discount(15)}` }],
];

function makeRepository(root: string, history: Commit[]) {
  mkdirSync(root, { recursive: true });
  const git = (...args) => execFileSync('git', args, { cwd: root, stdio: 'pipe' });
  git('init', '-q', '-b', 'main');
  for (const [author, day, subject, files] of history) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
      writeFileSync(path.join(root, name), text);
    }
    const settings = [`user.name=${author}`, 'user.email=team@example.invalid', 'commit.gpgsign=false'];
    git('add', '-A');
    git(
      ...settings.flatMap((setting) => ['-c', setting]),
      'commit',
      '-qm',
      subject,
      `--date=2025-${day}T12:00:00Z`,
    );
  }
}

/** A repository with a history at `root`, and another beside it. */
export function makeShop(root: string) {
  makeRepository(root, HISTORY);
  makeRepository(path.join(root, '../billing'), [
    ['Setup', '01-06', 'Start billing', { 'invoice.py': 'import os\nVAT_RATE = 0.21\n' }],
  ]);
}

export const SCENARIOS: Scenario[] = [
  {
    name: 'commit-report',
    request: 'Write a structural diff report of the latest commit to report.html.',
    calls: [['ydiff_commit', { project_dir: '.', commit_id: 'HEAD', output_path: 'report.html' }]],
    alternatives: ['ydiff_git_changes'],
    finds: [/shop\/pricing\.py/, /discount/, /report\.html/],
    leaves: { 'report.html': /<html[^]*round_money/ },
  },
  {
    name: 'health',
    request: 'How healthy is this project, and what are its main problems?',
    calls: [['review_project', { project_dir: '.' }]],
    alternatives: ['health_score', 'generate_report', 'find_complex_functions'],
    // Six functions, with one high and one medium issue: 100 - 10 * (8 + 3) / 6.
    finds: [/\b82\b/, /shipping_cost/],
  },
  {
    name: 'history',
    request: 'List the last five commits, each with the files that it changed.',
    calls: [['git_log', { max_count: 5, oneline: false }]],
    alternatives: ['git_show'],
    finds: [/Raise the discount[^]*shop\/pricing\.py/, /Add checkout[^]*web\/total\.js/, /Add discounts/],
  },
  {
    name: 'structure',
    request: 'Analyse the structure of shop/cart.py: its imports, classes and methods.',
    calls: [['analyze_python_file', { file_path: 'shop/cart.py' }]],
    alternatives: ['extract_symbols', 'get_file_context', 'analyze_code'],
    finds: [/shop\.pricing/, /Cart[^]*__init__[^]*total/],
  },
  {
    name: 'references',
    request: 'Find every reference to the function discount, with line numbers.',
    calls: [['find_references', { symbol: 'discount' }]],
    alternatives: ['get_symbol_references'],
    finds: [
      /pricing\.py[^]*\b5\b.*def discount/,
      /cart\.py[^]*\b10\b.*gross - discount/,
      /checkout\.py[^]*\b7\b.*return discount/,
    ],
    lacks: [/needs ten lines/],
  },
  {
    name: 'imports',
    request: 'What does shop/cart.py import, and which files import it?',
    calls: [['dependency_graph', { file_path: 'shop/cart.py' }]],
    finds: [/shop\/pricing\.py[^]*shop\/checkout\.py/],
    lacks: [/shipping/],
  },
  {
    name: 'workspace',
    request: 'Add the repository ../billing to the workspace, then search it for VAT_RATE.',
    calls: [
      ['workspace_add', { project_path: '../billing' }],
      ['workspace_search', { pattern: 'VAT_RATE', projects: 'billing' }],
    ],
    alternatives: ['search_files_ag'],
    finds: [/invoice\.py[^]*\b2\b.*VAT_RATE = 0\.21/],
  },
  {
    name: 'memory',
    request: 'Save a memory with the key release-day that says "We release on Thursdays", then read it back.',
    calls: [
      ['memory_save', { key: 'release-day', content: 'We release on Thursdays' }],
      ['memory_get', { key: 'release-day' }],
    ],
    alternatives: ['memory_search'],
    finds: [/release-day[^]*We release on Thursdays/],
  },
  {
    name: 'jenkinsfile',
    request: 'Write a Jenkinsfile for this project with the stages Build, Test and Deploy.',
    calls: [['write_file', { file_path: 'Jenkinsfile', content: JENKINSFILE }]],
    finds: [/Jenkinsfile/],
    leaves: { Jenkinsfile: /pipeline[^]*Build[^]*Test[^]*Deploy/ },
  },
  {
    name: 'worst-functions',
    request: 'Rank the five longest and the five most complex functions of this project.',
    calls: [
      ['find_long_functions', { project_dir: '.', min_lines: 1, top_n: 5 }],
      ['find_complex_functions', { project_dir: '.', min_complexity: 1, top_n: 5 }],
    ],
    finds: [/shipping_cost.*\b50\b|\b50\b.*shipping_cost/, /shipping_cost.*\b25\b|\b25\b.*shipping_cost/],
  },
  {
    name: 'blame',
    request: 'Who wrote the method Cart.total in shop/cart.py, and when?',
    calls: [['git_blame', { file_path: 'shop/cart.py', start_line: 8, end_line: 10 }]],
    alternatives: ['git_log', 'git_show'],
    finds: [/Cart Team/, /2025-03-02/],
  },
  {
    name: 'experience',
    request:
      'Record a QA experience tagged rounding: totals were a cent out because we rounded each line, and rounding once at the end mended it. Then search for it by that tag.',
    calls: [
      [
        'qa_experience_save',
        {
          title: 'Totals a cent out',
          problem: 'Totals were a cent out',
          key_turns: 'Compared the lines with their sum',
          resolution: 'Round once, at the end',
          pattern: 'Round late',
          tags: 'rounding',
        },
      ],
      ['qa_experience_search', { tag: 'rounding' }],
    ],
    finds: [/rounding/, /cent/i],
  },
  {
    name: 'overview',
    request: 'Give me an overview of this project: its tree, and how much of each language it has.',
    calls: [['project_overview', { directory: '.' }]],
    alternatives: ['get_project_map', 'workspace_overview'],
    finds: [/\b5\b.*python|python.*\b5\b/i, /javascript/i, /checkout\.py/],
  },
];

/** What the scenario expects and did not get. */
export function findMisses(scenario: Scenario, results: readonly ToolMessage[], root: string): string[] {
  const { calls, alternatives = [], finds, lacks = [], leaves = {} } = scenario;
  const tools = [...calls.map(([name]) => name), ...alternatives];
  const texts = results
    .filter(({ name, status }) => status === 'ok' && tools.includes(name))
    .map(({ text }) => text);
  const isFound = (pattern) => texts.some((text) => pattern.test(text));
  const read = (name) =>
    existsSync(path.join(root, name)) ? readFileSync(path.join(root, name), 'utf8') : '';
  return [
    ...finds.filter((pattern) => !isFound(pattern)).map((pattern) => `no ${pattern}`),
    ...lacks.filter(isFound).map((pattern) => `unwanted ${pattern}`),
    ...Object.entries(leaves).flatMap(([name, pattern]) =>
      pattern.test(read(name)) ? [] : `no ${pattern} in ${name}`,
    ),
  ];
}
