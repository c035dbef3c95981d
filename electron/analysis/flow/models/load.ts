import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import type { z } from 'zod';
import { LatheError } from '../../../../shared/errors.ts';
import { PROJECT_MODELS } from '../../../../shared/security.ts';
import { installPath } from '../../../config/install.ts';
import type { LanguageFamily } from '../../languages/language.ts';
import { kindsFile, modelFile, type Catalog, type LanguageModels, type ModelFile } from './schema.ts';

const SECTIONS = ['sources', 'sinks', 'flaws', 'sanitizers', 'guards', 'behaviours', 'flags'] as const;

/** All that the models say of one name. */
export type Rules = Pick<LanguageModels, (typeof SECTIONS)[number]>;
export type Handler = LanguageModels['handlers'][number];

export interface Models {
  /** By full name, or as `*.method` for a receiver of any type. */
  rules: Map<string, Rules>;
  /** For names of the form `*.find*`. */
  methodPrefixes: [prefix: string, rules: Rules][];
  types: Map<string, string>;
  parameters: Map<string, string>;
  handlers: Handler[];
  /** By the call that registers them; a project's own come first. */
  registrars: Map<string, Handler[]>;
  /** Every name that a model mentions, and each of its leading parts. */
  known: Set<string>;
  /** The types from which a request's data can be read. */
  carriers: Set<string>;
  requestState: Set<string>;
  /** The first parts of the names in Lathe's own models. */
  libraries: Set<string>;
  /** What a Java class or Go package most likely is in a fragment that has no imports. */
  shortNames: Map<string, string>;
  hasProjectRules: boolean;
}

/** Reads a YAML file of settings. `label` names it in errors. */
function parseSettings<Schema extends z.ZodType>(
  schema: Schema,
  text: string,
  label: string,
): z.output<Schema> {
  let document: unknown;
  try {
    document = parse(text) ?? {};
  } catch (error) {
    // The parser's first line ends in a colon, before its excerpt of the text.
    const reason = (error as Error).message.replace(/:?\n.*/s, '');
    throw new LatheError(`${label} is not valid YAML: ${reason}`);
  }
  const result = schema.safeParse(document);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new LatheError(`${label}: ${issue?.path.join('.') || 'top level'}: ${issue?.message}`);
}

function readResource<Schema extends z.ZodType>(schema: Schema, name: string): z.output<Schema> {
  return parseSettings(
    schema,
    readFileSync(installPath('resources', 'security', `${name}.yaml`), 'utf8'),
    name,
  );
}

let catalog: Catalog | undefined;

export function loadCatalog(): Catalog {
  return (catalog ??= readResource(kindsFile, 'kinds'));
}

function addLeadingParts(name: string, into: Set<string>): void {
  for (let end = name.length; end > 0; end = name.lastIndexOf('.', end - 1)) into.add(name.slice(0, end));
}

function addRules(part: LanguageModels, models: Models): void {
  for (const section of SECTIONS) {
    for (const rule of part[section]) {
      for (const name of rule.names) {
        let rules = models.rules.get(name);
        if (!rules) {
          rules = {
            sources: [],
            sinks: [],
            flaws: [],
            sanitizers: [],
            guards: [],
            behaviours: [],
            flags: [],
          };
          models.rules.set(name, rules);
          if (/^\*\..+\*$/.test(name)) models.methodPrefixes.push([name.slice(2, -1), rules]);
        }
        (rules[section] as (typeof rule)[]).push(rule);
        addLeadingParts(name, models.known);
      }
    }
  }
}

function addPart(part: LanguageModels, models: Models): void {
  addRules(part, models);
  for (const name of part.requestState) models.requestState.add(name);
  const requested = part.sources.flatMap(({ origin, names }) => (origin === 'remote' ? names : []));
  for (const name of requested)
    if (name.startsWith('$')) addLeadingParts(name.replace(/\.[^.]+$/, ''), models.carriers);
  for (const table of ['types', 'parameters'] as const) {
    for (const [meaning, names] of Object.entries(part[table])) {
      for (const name of names) {
        models[table].set(name, meaning);
        addLeadingParts(name, models.known);
      }
      if (table === 'types') models.known.add(meaning);
    }
  }
  for (const handler of part.handlers) {
    models.handlers.push(handler);
    for (const name of handler.registeredBy ?? [])
      models.registrars.set(name, [handler, ...(models.registrars.get(name) ?? [])]);
    for (const name of [handler.registeredBy ?? [], handler.decoratedBy ?? []].flat())
      addLeadingParts(name, models.known);
  }
}

/** `express.Request` is reached as `$Server.Request` once `express` is a `$Server`. */
function addCanonicalSpellings<Meaning>(table: Map<string, Meaning>, models: Models): void {
  for (const [name, meaning] of Array.from(table)) {
    const [first = '', ...rest] = name.split('.');
    const canonical = rest.reduce((before, part) => `${models.types.get(before) ?? before}.${part}`, first);
    if (!table.has(canonical)) table.set(canonical, meaning);
  }
}

function addShortNames(language: LanguageFamily, models: Models): void {
  const pattern = language === 'java' ? /^[a-z\d.]+\.([A-Z]\w+)$/ : /^[\w/]+\/(\w+)$/;
  for (const name of language === 'java' || language === 'go' ? models.known : []) {
    const short = pattern.exec(name)?.[1];
    if (short && !models.shortNames.has(short)) models.shortNames.set(short, name);
  }
}

const builtIn = new Map<LanguageFamily, LanguageModels | undefined>();

function compile(language: LanguageFamily, own: LanguageModels | undefined): Models {
  if (!builtIn.has(language)) builtIn.set(language, readResource(modelFile, language)[language]);
  const models: Models = {
    rules: new Map(),
    methodPrefixes: [],
    types: new Map(),
    parameters: new Map(),
    handlers: [],
    registrars: new Map(),
    known: new Set(),
    carriers: new Set(),
    requestState: new Set(),
    libraries: new Set(),
    shortNames: new Map(),
    hasProjectRules: own !== undefined,
  };
  const standard = builtIn.get(language);
  if (standard) addPart(standard, models);
  for (const name of models.known)
    if (name.includes('.')) models.libraries.add(name.slice(0, name.indexOf('.')));
  if (own) addPart(own, models);
  addCanonicalSpellings(models.types, models);
  addCanonicalSpellings(models.rules, models);
  addShortNames(language, models);
  return models;
}

export interface ModelSet {
  exclude: string[];
  of(this: void, language: LanguageFamily): Models;
}

function extendModels(own: ModelFile): ModelSet {
  const compiled = new Map<LanguageFamily, Models>();
  return {
    exclude: own.exclude,
    of(language) {
      const models = compiled.get(language) ?? compile(language, own[language]);
      compiled.set(language, models);
      return models;
    },
  };
}

let latest: { text: string; set: ModelSet } | undefined;

/** Lathe's models, with those in the text of a project's file. */
export function loadModels(text = ''): ModelSet {
  if (latest?.text === text) return latest.set;
  latest = { text, set: extendModels(parseSettings(modelFile, text, PROJECT_MODELS)) };
  return latest.set;
}

/** Lathe's models, with every place where untyped data enters a program as a source. */
export function loadBoundaryModels(): ModelSet {
  return extendModels(readResource(modelFile, 'boundaries'));
}

/** The rules for a name; failing that, those for its method on a receiver of any type. */
export function findRules(models: Models, name: string | undefined, method?: string): Rules | undefined {
  const exact = name === undefined ? undefined : models.rules.get(name);
  if (exact || method === undefined) return exact;
  return (
    models.rules.get(`*.${method}`) ??
    models.methodPrefixes.find(([prefix]) => method.startsWith(prefix))?.[1]
  );
}
