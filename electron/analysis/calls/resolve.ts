import type { CallGraph, CallNode } from '../../../shared/call-graph.ts';
import { GO_CALLS } from '../languages/go/calls.ts';
import { JAVA_CALLS } from '../languages/java/calls.ts';
import { JAVASCRIPT_CALLS } from '../languages/javascript/calls.ts';
import type { LanguageFamily, ModuleHost } from '../languages/language.ts';
import { PYTHON_CALLS } from '../languages/python/calls.ts';
import { RUST_CALLS } from '../languages/rust/calls.ts';
import { linkStructuralInterfaces } from './classes.ts';
import { createRoutine } from './definitions.ts';
import { listDescribedNames } from './descriptors.ts';
import { listEdges } from './edges.ts';
import { evaluate } from './expressions.ts';
import { injectFixtures } from './fixtures.ts';
import { findRepeatedWrites, type Frame } from './frame.ts';
import { invoke } from './invoke.ts';
import { linkModule } from './modules.ts';
import { assign } from './patterns.ts';
import type { CallRules } from './rules.ts';
import { createCell, MAX_CELL_VALUES } from './solver.ts';
import { run } from './statements.ts';
import { readType } from './types.ts';
import type { SourceFile, Unit } from './values.ts';
import { obtain, World } from './world.ts';

const RULES: Record<LanguageFamily, CallRules> = {
  python: PYTHON_CALLS,
  javascript: JAVASCRIPT_CALLS,
  java: JAVA_CALLS,
  go: GO_CALLS,
  rust: RUST_CALLS,
};

function readUnit(world: World, unit: Unit): void {
  const { main, aliases } = unit.ir;
  const frame: Frame = {
    world,
    unit,
    evaluate,
    run,
    assign,
    caller: main,
    routine: createRoutine(world, main, unit),
    self: createCell(),
    classes: [],
    writes: findRepeatedWrites(unit.facts),
    latest: new Map(),
    exits: new Map(),
  };
  linkModule(world, unit);
  for (const { name, type } of aliases)
    assign(frame, name, world.cellOf({ kind: 'alias', instances: readType(frame, type) }));
  run(frame, main.body);
}

function listNodes(files: SourceFile[]): CallNode[] {
  const nodes = new Map<string, CallNode>();
  for (const { ir } of files) {
    for (const { id, line, endLine } of ir.functions) {
      obtain(nodes, id, () => ({
        id,
        name: id.slice(ir.path.length + 1),
        file: ir.path,
        line,
        end_line: endLine,
      }));
    }
  }
  return [...nodes.values()];
}

/** Finds who calls whom among these files. Calls that leave them are not listed. */
export function resolveCalls(files: SourceFile[], host: ModuleHost, isSpent: () => boolean): CallGraph {
  const world = new World(host, invoke);
  const limits: string[] = [];
  for (const file of files) {
    world.units.set(file.file, {
      ...file,
      rules: RULES[file.ir.language],
      variables: [],
      freeNames: new Map(),
    });
    for (const each of file.ir.functions) {
      world.functionNames.add(each.name);
      if (each.role === 'getter' || each.role === 'setter') world.accessors.add(each.name);
      else if (each.owner ?? each.role === 'method') obtain(world.methods, each.name, () => []).push(each);
    }
  }
  for (const name of [...world.units.values()].flatMap(listDescribedNames)) world.accessors.add(name);
  for (const unit of world.units.values()) {
    try {
      readUnit(world, unit);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      limits.push(`${unit.ir.path} is nested too deeply, so some of its calls are missing.`);
    }
  }
  injectFixtures(world);
  world.defer('hierarchy', () => linkStructuralInterfaces(world));
  if (!world.solve(isSpent)) {
    limits.push('Time ran out, so calls are missing. Give a smaller folder as project_root.');
  }
  if (world.overflowed.size > 0) {
    limits.push(
      `${world.overflowed.size} expressions could be more than ${MAX_CELL_VALUES} things, so some calls through them may be missing.`,
    );
  }
  const { edges, mergedCalls } = listEdges(world.sites);
  if (mergedCalls > 0)
    limits.push(`${mergedCalls} calls have too many possible callees to say anything, and are left out.`);
  return { nodes: listNodes(files), edges, unresolvedCalls: world.unresolvedCalls, limits };
}
