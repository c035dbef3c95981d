// Types vanish when TypeScript is compiled. This pairs unchecked casts with the routes that take the result on trust.
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import type { Gap, Severity } from '../../../shared/security.ts';
import { lowerFile } from '../flow/engine/units.ts';
import { loadBoundaryModels } from '../flow/models/load.ts';
import { followData, loadProjectModels, type Flows } from '../flow/scan.ts';
import type { ProjectView } from '../index/project-view.ts';
import { cleanText } from '../index/snippet.ts';
import type { JobContext } from '../jobs/job.ts';
import { languageOf } from '../languages/index.ts';
import { keepFirstCasts, listCasts, type Cast } from './casts.ts';
import { isPartOf, Observation, type Sighting } from './observation.ts';
import { readRequest, type Request } from './requests.ts';
import { listRoutes, type Route } from './routes.ts';
import { isWithin } from './syntax.ts';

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

/** Only narrows the search for the files of a server. */
const MAY_ROUTE = /\.(route|get|post|put|patch|delete|all)\(\s*['"`]\/|Mapping\b/;

const isScript = (file: string): boolean => languageOf(file)?.family === 'javascript';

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

function describeRoute(
  project: ProjectView,
  { handlerFile, trustedAt, handler, path: route }: Route,
): Evaporation {
  const description = `The route ${route} uses the request's body without checking its types or values.`;
  return {
    type: 'unvalidated_input',
    side: 'backend',
    cwe: 'CWE-20',
    severity: 'medium',
    file: project.label(handlerFile),
    line: (trustedAt ?? handler).line,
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

function readClients(
  project: ProjectView,
  files: string[],
  job: JobContext,
): { casts: InFile<Cast>[]; requests: InFile<Request>[]; flows: Flows } {
  const observation = new Observation();
  const requests = new Map<string, InFile<Request>>();
  const flows = followData(project, files, loadBoundaryModels(), {
    isOutOfTime: job.isOutOfTime,
    observe(expression, value, frame) {
      observation.record(expression, value, frame);
      const request = expression.kind === 'call' && readRequest(expression, observation);
      if (!request) return;
      const file = frame.unit.ir.path;
      const key = `${file} ${request.at.start} ${request.method} ${request.path}`;
      requests.set(key, { ...request, file, sent: [...(requests.get(key)?.sent ?? []), ...request.sent] });
    },
  });
  const casts = files.flatMap((file) => {
    const module = job.isOutOfTime() ? undefined : lowerFile(project, file)?.ir;
    const found = module ? listCasts(module, observation).sort((a, b) => a.at.start - b.at.start) : [];
    return found.map((cast) => ({ ...cast, file: project.label(file) }));
  });
  return { casts: keepFirstCasts(casts), requests: [...requests.values()], flows };
}

function readServers(
  project: ProjectView,
  files: readonly string[],
  job: JobContext,
): { routes: InFile<Route>[]; flows: Flows } {
  const observation = new Observation();
  const routed = files.filter((file) => MAY_ROUTE.test(project.text(file) ?? ''));
  // A route's handler may be in a file that it imports, which is run only if it is scanned.
  const scripts = routed.some(isScript) ? files.filter(isScript) : [];
  const flows = followData(project, [...new Set([...routed, ...scripts])], loadProjectModels(project), {
    isOutOfTime: job.isOutOfTime,
    observe: (expression, value, frame) => observation.record(expression, value, frame),
  });
  const routes = routed.flatMap((file) => {
    const module = lowerFile(project, file)?.ir;
    return (module ? listRoutes(module, file, observation) : []).map((route) => ({
      ...route,
      file: project.label(file),
    }));
  });
  return { routes, flows };
}

/** The findings of the security scan whose data comes from one of these routes. */
function listInjections(project: ProjectView, routes: Route[], { located }: Flows): Evaporation[] {
  return located.flatMap(
    ({ finding: { type, cwe, severity, file, line, description, fix }, sites: [, source] }) => {
      const isFromRoute = routes.some(
        ({ handler, handlerFile }) => source?.file === handlerFile && isWithin(source, handler),
      );
      return isFromRoute ? { type, side: 'backend', cwe, severity, file, line, description, fix } : [];
    },
  );
}

/** The cast data must be what the request sends. */
function listCrossings(
  project: ProjectView,
  request: InFile<Request>,
  route: Route,
  casts: InFile<Cast>[],
): Evaporation[] {
  const isSent = ({ datum }: Sighting): boolean => request.sent.some((sent) => isPartOf(sent.datum, datum));
  const cast = casts.find(({ typed }) => typed.some(isSent));
  if (!cast || !route.trustedAt) return [];
  const trusted = describeRoute(project, route);
  const description = `${cast.file}:${cast.at.line} casts ${cast.boundary} to ${cast.type}; ${request.file}:${request.at.line} sends it with ${request.method} ${request.path}, and ${trusted.file}:${trusted.line} takes the body on trust.`;
  return [{ ...trusted, type: 'cross_file_type_evaporation', side: 'both', severity: 'high', description }];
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
  const scripts = fronts.filter(isScript);
  const clients = readClients(project, scripts, job);
  const servers = readServers(project, backs, job);
  const pairs = clients.requests.flatMap((request) =>
    findRoutes(request, servers.routes).map((route) => ({ request, route })),
  );
  const shown = backend ? servers.routes : [...new Set(pairs.map(({ route }) => route))];
  const read = [...new Set([...scripts, ...backs])];
  const gaps = [
    ...project.listSkipped(read),
    ...[clients, servers].flatMap(({ flows }) => [...flows.skipped, ...flows.limits]),
  ];
  return {
    vulnerabilities: [
      ...pairs.flatMap(({ request, route }) => listCrossings(project, request, route, clients.casts)),
      ...clients.casts.map(describeCast),
      ...shown.filter((route) => route.trustedAt).map((route) => describeRoute(project, route)),
      ...listInjections(project, shown, servers.flows),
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
    files_analyzed: read.length,
    skipped: [...new Map(gaps.map((gap) => [`${gap.file} ${gap.reason}`, gap])).values()],
  };
}
