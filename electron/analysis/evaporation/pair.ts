// Types vanish when TypeScript is compiled. This pairs unchecked casts with the routes that take the result on trust.
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import type { Gap, Severity } from '../../../shared/security.ts';
import { lowerFile } from '../flow/engine/units.ts';
import { followData, loadProjectModels } from '../flow/scan.ts';
import type { ProjectView } from '../index/project-view.ts';
import { cleanText } from '../index/snippet.ts';
import type { JobContext } from '../jobs/job.ts';
import { languageOf } from '../languages/index.ts';
import { listRoutes, type Route } from './backend.ts';
import { listCasts, listRequests, type Cast, type Request } from './frontend.ts';

/** A file, or text with the name to give it. */
export type Side = { path: string } | { code: string; name: string };

interface Evaporation {
  type: string;
  side: 'frontend' | 'backend' | 'both';
  cwe: string;
  severity: Severity;
  file: string;
  line: number;
  description: string;
  fix: string;
}

interface Endpoint {
  method: string;
  path: string;
  frontend_file: string;
  frontend_line: number;
  backend_file: string;
  backend_line: number;
  backend_validates: boolean;
}

export interface EvaporationReport {
  vulnerabilities: Evaporation[];
  matched_endpoints: Endpoint[];
  files_analyzed: number;
  skipped: Gap[];
}

type InFile<Item> = Item & { file: string };

const MAY_CAST =
  /\.json\(|JSON\.parse|\.value\b|getItem\(|\.get\(|\.data\b|\.body\b|fetch\(|axios|location\./;
const MAY_ROUTE = /\.(route|get|post|put|patch|delete|all)\(\s*['"`]\/|Mapping\b/;

/** A router may be mounted under a prefix, so a route fits the end of an address; one that fits all of it wins. */
function findRoutes(request: Request, routes: InFile<Route>[]): InFile<Route>[] {
  const parts = request.path.split('/').slice(1);
  const fitting = routes.filter(({ path: route, methods }) => {
    const own = route.split('/').slice(1);
    const tail = parts.slice(-own.length);
    const allows = request.method === '*' || methods.includes('*') || methods.includes(request.method);
    const isTelling = own.length === parts.length || own.some((part) => part !== '*' && part !== '');
    return (
      allows &&
      isTelling &&
      own.length <= parts.length &&
      own.every((part, index) => part === '*' || part === tail[index])
    );
  });
  const longest = Math.max(...fitting.map((route) => route.path.split('/').length));
  return fitting.filter((route) => route.path.split('/').length === longest);
}

function describeCast({ file, at, type, boundary }: InFile<Cast>): Evaporation {
  const description = `Data from ${boundary} is given the type ${type}, which nothing checks at run time.`;
  return {
    type: 'type_evaporation',
    side: 'frontend',
    cwe: 'CWE-20',
    severity: 'medium',
    file,
    line: at.line,
    description,
    fix: 'Parse the value with a schema or a type guard instead of casting it.',
  };
}

function describeRoute({ file, trustedAt, at, path: route }: InFile<Route>): Evaporation {
  const description = `The route ${route} uses the request's body without checking its types or values.`;
  return {
    type: 'unvalidated_input',
    side: 'backend',
    cwe: 'CWE-20',
    severity: 'medium',
    file,
    line: (trustedAt ?? at).line,
    description,
    fix: 'Validate the body on the server, against a schema or a list of allowed values.',
  };
}

function openSides(
  job: JobContext,
  sides: (Side | undefined)[],
): { project: ProjectView; files: (readonly string[])[] } {
  const texts = new Map<string, string>();
  const files = sides.map((side) => {
    if (!side) return job.project.files();
    const file =
      'path' in side ? side.path : path.join(job.project.roots[0] ?? path.sep, path.basename(side.name));
    if (!languageOf(file))
      throw new LatheError(`${job.project.label(file)} is not in a language that Lathe parses.`);
    if ('code' in side) texts.set(file, cleanText(side.code));
    return [file];
  });
  return { project: job.project.withFiles(texts), files };
}

/** A side that is not given is looked for in the whole workspace. */
export function scanEvaporation(
  { frontend, backend }: { frontend?: Side; backend?: Side },
  job: JobContext,
): EvaporationReport {
  const {
    project,
    files: [fronts = [], backs = []],
  } = openSides(job, [frontend, backend]);
  const read = new Set<string>();
  function collect<Item>(
    files: readonly string[],
    sign: RegExp,
    list: (module: NonNullable<ReturnType<typeof lowerFile>>['ir']) => Item[],
  ): InFile<Item>[] {
    return files.flatMap((file) => {
      read.add(file);
      const lowered = sign.test(project.text(file) ?? '') ? lowerFile(project, file) : undefined;
      return lowered ? list(lowered.ir).map((item) => ({ ...item, file: project.label(file) })) : [];
    });
  }
  const scripts = fronts.filter((file) => languageOf(file)?.family === 'javascript');
  const casts = collect(scripts, MAY_CAST, listCasts);
  const routes = collect(backs, MAY_ROUTE, listRoutes);
  const pairs = collect(scripts, /\//, listRequests).flatMap((request) =>
    findRoutes(request, routes).map((route) => ({ request, route })),
  );
  const shown = backend ? routes : [...new Set(pairs.map(({ route }) => route))];
  const served = backs.filter((file) => shown.some((route) => route.file === project.label(file)));
  const injections = followData(project, served, loadProjectModels(project)).located.flatMap(
    ({ finding }): Evaporation[] => {
      const {
        type,
        cwe,
        severity,
        file,
        line,
        description,
        fix,
        flow: [source],
        flow,
      } = finding;
      const isFromRoute =
        flow.length > 1 &&
        shown.some(
          ({ file: own, handler }) =>
            source?.file === own && source.line >= handler.line && source.line <= handler.endLine,
        );
      return isFromRoute ? [{ type, side: 'backend', cwe, severity, file, line, description, fix }] : [];
    },
  );
  const crossings = pairs.flatMap(({ request, route }): Evaporation[] => {
    const nearby = casts.filter(
      (one) => one.file === request.file && !/JSON body|response/.test(one.boundary),
    );
    const cast = nearby.find((one) => one.owner === request.owner) ?? nearby[0];
    if (!cast || !route.trustedAt) return [];
    const description = `${cast.file}:${cast.at.line} casts ${cast.boundary} to ${cast.type}; ${request.method} ${request.path} is sent from that file, and ${route.file}:${route.trustedAt.line} takes the body on trust.`;
    return [
      {
        ...describeRoute(route),
        type: 'cross_file_type_evaporation',
        side: 'both',
        severity: 'high',
        description,
      },
    ];
  });
  return {
    vulnerabilities: [
      ...crossings,
      ...casts.map(describeCast),
      ...shown.filter((route) => route.trustedAt).map(describeRoute),
      ...injections,
    ],
    matched_endpoints: pairs.map(({ request, route }) => ({
      method: request.method,
      path: request.path,
      frontend_file: request.file,
      frontend_line: request.at.line,
      backend_file: route.file,
      backend_line: route.at.line,
      backend_validates: !route.trustedAt,
    })),
    files_analyzed: read.size,
    skipped: project.listSkipped([...read]),
  };
}
