type Graph = ReadonlyMap<string, readonly string[]>;

/** One tangle can hold more cycles than anyone would read. */
const MAX_CYCLES_PER_COMPONENT = 20;

/** Tarjan's strongly connected components, with a stack of its own, since a chain of imports can be long. */
function findComponents(graph: Graph): string[][] {
  const visits = new Map<string, { order: number; low: number; next: number; isOpen: boolean }>();
  const open: string[] = [];
  const components: string[][] = [];
  for (const start of graph.keys()) {
    const trail = visits.has(start) ? [] : [start];
    for (let node = trail.at(-1); node !== undefined; node = trail.at(-1)) {
      const visit = visits.get(node) ?? { order: visits.size, low: visits.size, next: 0, isOpen: true };
      if (!visits.has(node)) open.push(node);
      visits.set(node, visit);
      const neighbour = graph.get(node)?.[visit.next];
      const other = neighbour === undefined ? undefined : visits.get(neighbour);
      if (neighbour === undefined) {
        trail.pop();
        if (visit.low === visit.order) components.push(close(open.splice(open.lastIndexOf(node))));
      } else if (other) {
        if (other.isOpen) visit.low = Math.min(visit.low, other.low);
        visit.next++;
      } else trail.push(neighbour);
    }
  }
  function close(component: string[]): string[] {
    for (const member of component) Object.assign(visits.get(member) ?? {}, { isOpen: false });
    return component;
  }
  return components;
}

/** Empty if `start` is on none. */
export function findShortestCycle(
  graph: Graph,
  start: string,
  within: { has(node: string): boolean } = graph,
): string[] {
  const trails = new Map([[start, [start]]]);
  for (const [node, trail] of trails) {
    for (const next of graph.get(node) ?? []) {
      if (next === start) return trail;
      if (within.has(next) && !trails.has(next)) trails.set(next, [...trail, next]);
    }
  }
  return [];
}

/** The shortest cycle through each node that lies on one and is not yet shown. Shorter ones come first. */
export function findCycles(graph: Graph): string[][] {
  return findComponents(graph)
    .filter((component) => component.length > 1)
    .flatMap((component) => {
      const within = new Set(component);
      const shown = new Set<string>();
      const cycles: string[][] = [];
      for (const node of component.sort()) {
        if (shown.has(node) || cycles.length === MAX_CYCLES_PER_COMPONENT) continue;
        const cycle = findShortestCycle(graph, node, within);
        for (const member of cycle) shown.add(member);
        cycles.push(cycle);
      }
      return cycles;
    })
    .sort((a, b) => a.length - b.length);
}
