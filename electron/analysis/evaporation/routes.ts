// The routes of a server, and whether each checks the body that it is sent.
import { findLikelyText, isReference } from '../flow/engine/values.ts';
import type { Call, Expression, FunctionIr, ModuleIr, Span } from '../ir/nodes.ts';
import { walk } from '../ir/walk.ts';
import type { Observation } from './observation.ts';
import { examines, isWithin, normalizePath, spellChain, spellText } from './syntax.ts';

/** Matches what the models call a request's body. */
const BODY = /\.(body|json|get_json|data|form|POST|payload)$/;

const ROUTE = /(?:^|\.)(route|get|post|put|patch|delete|all|Request|Get|Post|Put|Patch|Delete)(?:Mapping)?$/;
const LOOSE_TYPES = /^(typing\.)?(dict|Dict|Any|Map|Object|JsonNode)$/;

export interface Route {
  at: Span;
  handler: FunctionIr;
  /** The file of the handler, which may not be that of the route. */
  handlerFile: string;
  /** `*` for any. */
  methods: string[];
  path: string;
  /** Where it reads a body that it never checks. */
  trustedAt?: Span;
}

/** Where the handler first reads a body that neither it nor any function that it hands it to examines. */
function findTrustedBody(handler: FunctionIr, file: string, observation: Observation): Span | undefined {
  if (handler.decorators.some((decorator) => /validat|schema|expect/i.test(spellChain(decorator))))
    return undefined;
  const loose = handler.parameters.filter(
    ({ type }) => type?.kind === 'named' && LOOSE_TYPES.test(type.name),
  );
  const reads = observation
    .listOrigins()
    .filter(
      ([{ site, what = '' }]) =>
        site.file === file &&
        isWithin(site, handler) &&
        (BODY.test(what) || loose.some(({ start }) => start === site.start)),
    );
  const origins = new Set(reads.map(([origin]) => origin));
  const isBody = (expression: Expression): boolean =>
    observation.listSightings(expression).some(({ origin }) => origins.has(origin));
  const holders = new Set(reads.flatMap(([, functions]) => [...functions]));
  if ([...holders].some(({ body }) => examines(body, isBody))) return undefined;
  return [...origins].map(({ site }) => site).sort((a, b) => a.start - b.start)[0];
}

function readRoute(call: Call, observation: Observation): Pick<Route, 'methods' | 'path'> | undefined {
  const spell = (expression: Expression): string =>
    spellText(expression, (part) => findLikelyText(observation.findValue(part)) ?? '*');
  const verb = ROUTE.exec(spellChain(call.callee))?.[1];
  const path = call.arguments[0] ? spell(call.arguments[0].value) : '/';
  if (!verb || !path.startsWith('/')) return undefined;
  const listed = call.arguments.find(({ name }) => name === 'methods')?.value;
  const named = listed?.kind === 'list' ? listed.items.map(spell) : ['GET'];
  const methods = verb === 'route' ? named : /^(all|Request)$/.test(verb) ? ['*'] : [verb];
  return { methods: methods.map((method) => method.toUpperCase()), path: normalizePath(path) };
}

export function listRoutes(module: ModuleIr, file: string, observation: Observation): Route[] {
  const routes: Route[] = [];
  const add = (call: Call, handler: FunctionIr, handlerFile: string, isChecked = false): void => {
    const route = readRoute(call, observation);
    if (!route) return;
    const trustedAt = isChecked ? undefined : findTrustedBody(handler, handlerFile, observation);
    routes.push({ ...route, at: call, handler, handlerFile, trustedAt });
  };
  for (const handler of module.functions) {
    for (const decorator of handler.decorators) if (decorator.kind === 'call') add(decorator, handler, file);
  }
  walk(module.language === 'javascript' ? module.main.body : [], (node) => {
    if (node.kind !== 'call') return;
    const values = node.arguments.slice(1).map(({ value }) => value);
    const handler = observation.findValue(values.at(-1))?.atoms[0];
    const hasValidator = values
      .slice(0, -1)
      .some(
        (value) => value.kind === 'record' || /validat|schema|celebrate|check|body/i.test(spellChain(value)),
      );
    if (isReference(handler) && handler.kind === 'closure')
      add(node, handler.ir, handler.frame.unit.file, hasValidator);
  });
  return routes;
}
