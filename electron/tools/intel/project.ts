/** The tools that describe a whole folder. */
import path from 'node:path';
import { z } from 'zod';
import { drawGraph } from '../../../shared/mermaid.ts';
import { spellCycle, abbreviate, plural } from '../../../shared/text.ts';
import { isTestFile } from '../../analysis/index/spelling.ts';
import type { Survey, SurveyedFile, SurveyInput } from '../../analysis/index/survey.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import { defineTool, type Tool, type ToolContext } from '../../contracts/tool.ts';
import { renderTable } from '../review/markdown.ts';
import { listRows, openFolder, warnOfGaps, warnOfUnused } from './inputs.ts';
import { drawTree } from './tree.ts';

const SHOWN = { rows: 15, packages: 30, lineLength: 600 };
const MAX_DIAGRAM_NODES = 40;
const CONFIG =
  /^(package\.json|[jt]sconfig.*\.json|pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|Pipfile|tox\.ini|Cargo\.toml|go\.(mod|work)|pom\.xml|(build|settings)\.gradle(\.kts)?|Makefile|CMakeLists\.txt|Dockerfile|(docker-)?compose\.ya?ml|Jenkinsfile|Gemfile|composer\.json|[\w-]+\.config\.[cm]?[jt]s)$/;
const ENTRY_NAME = /^(src\/)?(main|app|index|server|cli|manage)\.\w+$|(^|\/)__main__\.py$/;

const sum = <Item>(items: Item[], count: (item: Item) => number): number =>
  items.reduce((total, item) => total + count(item), 0);
const folderOf = (file: string): string => path.posix.dirname(file);
const depthOf = (file: string): number => file.split('/').length;

/** The commonest first. */
function countBy(keys: string[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return Object.fromEntries([...counts].sort((a, b) => b[1] - a[1]));
}

function inline(heading: string, items: string[] | Record<string, number>): string[] {
  const list = Array.isArray(items)
    ? items
    : Object.entries(items).map(([name, count]) => `${name} ${count}`);
  return list.length > 0
    ? [abbreviate(`${heading}: ${listRows('', list, SHOWN.rows).join(', ')}`, SHOWN.lineLength)]
    : [];
}

function listEntryPoints(files: SurveyedFile[]): string[] {
  const found = files
    .filter(({ file, isEntryPoint }) => isEntryPoint || ENTRY_NAME.test(file))
    .map(({ file }) => file);
  return found.sort((a, b) => Number(isTestFile(a)) - Number(isTestFile(b)) || depthOf(a) - depthOf(b));
}

function listComplex(
  files: SurveyedFile[],
  threshold: number,
): { file: string; name: string; line: number; complexity: number }[] {
  return files
    .flatMap(({ file, functions }) =>
      functions.map(({ name, line, complexity }) => ({ file, name, line, complexity })),
    )
    .filter(({ complexity }) => complexity > threshold)
    .sort((a, b) => b.complexity - a.complexity);
}

async function survey(
  analysis: Analysis,
  spelling: string,
  input: Omit<SurveyInput, 'folder'>,
  context: ToolContext,
): Promise<Survey> {
  const folder = await openFolder(spelling, context);
  const found = await analysis.run(
    'surveyProject',
    { ...input, folder },
    context,
    input.withImports ? { folder } : { folder, onlyFolder: true },
  );
  warnOfGaps(found, context);
  return found;
}

export function defineProjectOverview(analysis: Analysis): Tool {
  return defineTool({
    name: 'project_overview',
    verb: 'Survey',
    description: 'Get to know a project: its languages, configuration files, entry points and folder tree.',
    input: z.object({ directory: z.string().default('.'), max_depth: z.int().min(1).default(3) }),
    aliases: { path: 'directory', project_dir: 'directory' },
    touches: ({ directory }) => ({ reads: [directory] }),
    async run({ directory, max_depth }, context) {
      const { files, listing, skipped } = await survey(analysis, directory, { withImports: false }, context);
      const base = context.workspace.label(context.workspace.resolve(directory));
      const configs = listing
        .filter((file) => CONFIG.test(path.posix.basename(file)))
        .sort((a, b) => depthOf(a) - depthOf(b));
      const data = {
        total_files: listing.length,
        source_lines: sum(files, ({ lines }) => lines),
        languages: countBy(files.map(({ language }) => language)),
        extensions: countBy(listing.map((file) => path.extname(file) || '(none)')),
        configs: configs.map((file) => path.posix.join(base, file)),
        entry_points: listEntryPoints(files),
        tree: drawTree(listing, max_depth),
        skipped,
      };
      const text = [
        `${plural(listing.length, 'file')}, with ${plural(data.source_lines, 'line')} of source.`,
        ...inline('Source files', data.languages),
        ...inline('Extensions', data.extensions),
        ...inline('Configuration', data.configs),
        ...inline('Entry points', data.entry_points),
        data.tree,
      ];
      return { text: text.join('\n'), data, outcome: plural(listing.length, 'file') };
    },
  });
}

interface Package {
  name: string;
  path: string;
  modules: string[];
  lines: number;
  depends_on: string[];
}

/** The largest first. */
function listPackages({ files, edges }: Survey): Package[] {
  const packages = new Map<string, Package>();
  for (const { file, lines } of files) {
    const folder = folderOf(file);
    const own = packages.get(folder) ?? {
      name: path.posix.basename(folder),
      path: folder,
      modules: [],
      lines: 0,
      depends_on: [],
    };
    packages.set(folder, own);
    own.modules.push(file);
    own.lines += lines;
  }
  for (const [from, to] of edges.map((edge) => [folderOf(edge.from), folderOf(edge.to)] as const)) {
    const known = packages.get(from)?.depends_on;
    if (from !== to && !known?.includes(to)) known?.push(to);
  }
  return [...packages.values()].sort((a, b) => b.lines - a.lines);
}

/** File by file while that can be read, and then folder by folder. */
function drawMap({ files, edges }: Survey, packages: Package[]): string {
  if (files.length <= MAX_DIAGRAM_NODES)
    return drawGraph(
      files.map(({ file }) => file),
      edges,
    );
  const largest = packages.slice(0, MAX_DIAGRAM_NODES);
  return drawGraph(
    largest.map((each) => each.path),
    largest.flatMap(({ path: from, depends_on }) => depends_on.map((to) => ({ from, to }))),
  );
}

export function defineProjectMap(analysis: Analysis): Tool {
  return defineTool({
    name: 'get_project_map',
    verb: 'Survey',
    description:
      'Map the architecture of a project: packages and what they import, entry points, the most complex functions and import cycles.',
    input: z.object({
      project_root: z.string().default('.'),
      include_complexity: z.boolean().default(true),
      complexity_threshold: z.int().min(0).default(10),
      include_circular_check: z.boolean().default(true),
      detect_service_boundaries: z.boolean().optional(),
      min_isolation_score: z.number().optional(),
    }),
    touches: ({ project_root }) => ({ reads: [project_root] }),
    async run(
      { project_root, include_complexity, complexity_threshold, include_circular_check, ...unused },
      context,
    ) {
      warnOfUnused(unused, context);
      const found = await survey(analysis, project_root, { withImports: true }, context);
      const { files } = found;
      const packages = listPackages(found);
      const data = {
        total_files: files.length,
        total_lines: sum(files, ({ lines }) => lines),
        languages: countBy(files.map(({ language }) => language)),
        packages,
        modules: files.map(({ file, language, functions, classes, imports, lines, complexity }) => ({
          path: file,
          language,
          functions: functions.map(({ name }) => name).filter((name) => !name.endsWith('>')),
          classes: classes.map(({ name }) => name),
          imports,
          line_count: lines,
          ...(include_complexity && { complexity_score: complexity }),
        })),
        entry_points: listEntryPoints(files),
        complexity_hotspots: include_complexity ? listComplex(files, complexity_threshold) : [],
        circular_imports: include_circular_check ? found.cycles : [],
        mermaid: drawMap(found, packages),
        skipped: found.skipped,
      };
      const describePackage = ({ path: folder, modules, lines, depends_on }: Package): string =>
        [
          `${folder}/: ${plural(modules.length, 'file')}, ${plural(lines, 'line')}`,
          ...inline('imports', depends_on),
        ].join('; ');
      const hotspots = data.complexity_hotspots.map(
        ({ file, line, name, complexity }) => `${file}:${line} ${name}: ${complexity}`,
      );
      const text = [
        `${plural(files.length, 'source file')}, ${plural(data.total_lines, 'line')}.`,
        ...inline('Languages', data.languages),
        ...inline('Entry points', data.entry_points),
        ...listRows('Packages, largest first:', packages.map(describePackage), SHOWN.packages),
        ...listRows('Most complex:', hotspots, SHOWN.rows),
        ...listRows('Import cycles:', data.circular_imports.map(spellCycle), SHOWN.rows),
      ];
      return { text: text.join('\n'), data, outcome: plural(files.length, 'file') };
    },
  });
}

function reportCrawl(heading: string, files: SurveyedFile[], threshold: number): string {
  const largest = files.toSorted((a, b) => b.lines - a.lines);
  const sections = [
    {
      title: 'Complexity warnings',
      explanation: `Functions with complexity over ${threshold}.`,
      columns: ['Function', 'Where', 'Complexity'],
      rows: listComplex(files, threshold).map(({ name, file, line, complexity }) => [
        name,
        `${file}:${line}`,
        complexity,
      ]),
    },
    {
      title: 'Files',
      explanation: 'The longest come first.',
      columns: ['File', 'Lines', 'Functions', 'Classes'],
      rows: largest.map(({ file, lines, functions, classes }) => [
        file,
        lines,
        functions.length,
        classes.length,
      ]),
    },
  ];
  return [
    '# Project crawl',
    heading,
    ...sections.filter(({ rows }) => rows.length > 0).map((each) => renderTable(each, SHOWN.packages)),
  ].join('\n\n');
}

export function defineCrawlProject(analysis: Analysis): Tool {
  return defineTool({
    name: 'crawl_project',
    verb: 'Survey',
    description:
      'List every source file with its functions, classes, imports and complexity warnings. pattern chooses files by path.',
    input: z.object({
      root_path: z.string().default('.'),
      exclude_dirs: z.array(z.string()).default([]),
      complexity_threshold: z.int().min(0).default(10),
      include_report: z.boolean().default(true),
      pattern: z.string().optional(),
      pattern_type: z.enum(['regex', 'glob']).default('regex'),
      include_related: z.array(z.string()).optional(),
    }),
    touches: ({ root_path }) => ({ reads: [root_path] }),
    async run(
      { root_path, exclude_dirs, complexity_threshold, include_report, pattern, pattern_type, ...unused },
      context,
    ) {
      warnOfUnused(unused, context);
      const globs = [
        ...exclude_dirs.map((name) => `!${name}`),
        ...(pattern && pattern_type === 'glob' ? [pattern] : []),
      ];
      const regex = pattern_type === 'regex' ? pattern : undefined;
      const { files, skipped, syntax_errors } = await survey(
        analysis,
        root_path,
        { withImports: true, globs, regex },
        context,
      );
      const broken = new Map(syntax_errors.map(({ file, line }) => [file, `syntax error at line ${line}`]));
      const errors = [
        ...[...broken].map(([file, error]) => ({ path: file, status: 'partial', error })),
        ...skipped.map(({ file, reason }) => ({ path: file, status: 'skipped', error: reason })),
      ];
      const summary = {
        total_files: files.length + skipped.length,
        successful_files: files.length - broken.size,
        failed_files: errors.length,
        total_lines_of_code: sum(files, ({ lines }) => lines),
        total_functions: sum(files, ({ functions }) => functions.length),
        total_classes: sum(files, ({ classes }) => classes.length),
        complexity_warnings: listComplex(files, complexity_threshold).length,
      };
      const listed = files.map(({ file, language, lines, imports, ...found }) => {
        const functions = found.functions.map(({ name, line, complexity }) => ({
          name,
          lineno: line,
          complexity,
        }));
        const classes = found.classes.map(({ name, line }) => ({ name, lineno: line }));
        const complexity_warnings = functions.filter(({ complexity }) => complexity > complexity_threshold);
        return {
          path: file,
          status: broken.has(file) ? 'partial' : 'success',
          language,
          lines_of_code: lines,
          functions,
          classes,
          imports,
          complexity_warnings,
        };
      });
      const heading = `${plural(files.length, 'file')}, ${plural(summary.total_lines_of_code, 'line')}, ${plural(summary.total_functions, 'function')}, ${plural(summary.total_classes, 'class', 'classes')}; ${errors.length} not read in full.`;
      const report = include_report ? reportCrawl(heading, files, complexity_threshold) : '';
      return {
        text: report || heading,
        data: { summary, files: listed, errors, markdown_report: report },
        outcome: plural(files.length, 'file'),
      };
    },
  });
}
