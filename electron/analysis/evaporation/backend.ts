// The routes of a server, and whether each checks the body that it is sent.
import type { Call, Expression, FunctionIr, ModuleIr, Span } from '../ir/nodes.ts';
import { walk } from '../ir/walk.ts';
import { examines, listCalls, listInitializers, normalizePath, spellChain, spellText } from './syntax.ts';

const BODY = /^(flask\.)?(req|request)\.(body|json|get_json|data|form|POST)\b/;
const ROUTE = /(?:^|\.)(route|get|post|put|patch|delete|all|Request|Get|Post|Put|Patch|Delete)(?:Mapping)?$/;
const LOOSE_TYPES = /^(typing\.)?(dict|Dict|Any|Map|Object|JsonNode)$/;

export interface Route {
  at: Span;
  handler: FunctionIr;
  /** `*` for any. */
  methods: string[];
  path: string;
  /** Where it reads a body that it never checks. */
  trustedAt?: Span;
}

function findTrustedBody(handler: FunctionIr, initializers: Map<number, Expression>): Span | undefined {
  const loose = handler.parameters.filter(
    ({ type }) => type?.kind === 'named' && LOOSE_TYPES.test(type.name),
  );
  const isBody = (expression: Expression, depth = 0): boolean => {
    if (BODY.test(spellChain(expression))) return true;
    if (expression.kind === 'member' || expression.kind === 'index') return isBody(expression.object, depth);
    if (expression.kind === 'call')
      return expression.callee.kind === 'member' && isBody(expression.callee, depth);
    if (expression.kind !== 'name' || depth > 4) return false;
    const initializer = initializers.get(expression.binding);
    return initializer
      ? isBody(initializer, depth + 1)
      : loose.some(({ target }) => target.kind === 'name' && target.binding === expression.binding);
  };
  const reads: Span[] = [...loose];
  walk(handler.body, (node) => {
    if (node.kind === 'member' && BODY.test(spellChain(node))) reads.push(node);
  });
  const isGuarded = handler.decorators.some((decorator) =>
    /validat|schema|expect/i.test(spellChain(decorator)),
  );
  return isGuarded || examines(handler.body, isBody) ? undefined : reads.sort((a, b) => a.start - b.start)[0];
}

function readRoute(
  call: Call,
  initializers: Map<number, Expression>,
): Pick<Route, 'methods' | 'path'> | undefined {
  const verb = ROUTE.exec(spellChain(call.callee))?.[1];
  const path = call.arguments[0] ? spellText(call.arguments[0].value, initializers) : '/';
  if (!verb || !path.startsWith('/')) return undefined;
  const listed = call.arguments.find(({ name }) => name === 'methods')?.value;
  const named = listed?.kind === 'list' ? listed.items.map((item) => spellText(item, initializers)) : ['GET'];
  const methods = verb === 'route' ? named : /^(all|Request)$/.test(verb) ? ['*'] : [verb];
  return { methods: methods.map((method) => method.toUpperCase()), path: normalizePath(path) };
}

export function listRoutes(module: ModuleIr): Route[] {
  const initializers = listInitializers(module);
  const routes: Route[] = [];
  const add = (call: Call, handler: FunctionIr, isChecked = false): void => {
    const route = readRoute(call, initializers);
    if (route)
      routes.push({
        ...route,
        at: call,
        handler,
        trustedAt: isChecked ? undefined : findTrustedBody(handler, initializers),
      });
  };
  for (const handler of module.functions) {
    for (const decorator of handler.decorators) if (decorator.kind === 'call') add(decorator, handler);
  }
  for (const call of module.language === 'javascript' ? listCalls(module.main.body) : []) {
    const values = call.arguments.slice(1).map(({ value }) => value);
    const last = values.at(-1);
    const handler = last?.kind === 'name' ? initializers.get(last.binding) : last;
    const hasValidator = values
      .slice(0, -1)
      .some(
        (value) => value.kind === 'record' || /validat|schema|celebrate|check|body/i.test(spellChain(value)),
      );
    if (handler?.kind === 'function') add(call, handler.function, hasValidator);
  }
  return routes;
}
