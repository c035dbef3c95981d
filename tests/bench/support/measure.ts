export interface Timing {
  wallMs: number;
  /** Of this process and its worker threads, not of child processes. Steadier than wall time on a busy machine. */
  cpuMs: number;
}

export function median(values: readonly number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** Times one run of `work`. */
export async function measure<Value>(work: () => Value | Promise<Value>): Promise<Timing & { value: Value }> {
  const cpuBefore = process.cpuUsage();
  const start = performance.now();
  const value = await work();
  const wallMs = performance.now() - start;
  const { user, system } = process.cpuUsage(cpuBefore);
  return { wallMs, cpuMs: (user + system) / 1000, value };
}

/**
 * Prints and returns each contender's median times, with its wall time as a ratio to that of the first.
 * They take turns, after one round of warming up, so that a busy moment falls on all alike.
 */
export async function compare<Name extends string>(contenders: Record<Name, () => unknown>, rounds = 7) {
  const runs = Object.entries<() => unknown>(contenders).map(([name, work]) => ({
    name,
    work,
    timings: [] as Timing[],
  }));
  for (const { work } of runs) await work();
  for (let round = 0; round < rounds; round++) {
    for (const { work, timings } of runs) timings.push(await measure(work));
  }
  const medianOf = (timings: Timing[], key: keyof Timing) => median(timings.map((timing) => timing[key]));
  const baseline = medianOf(runs[0]!.timings, 'wallMs');
  const width = Math.max(...runs.map(({ name }) => name.length));
  const results = {} as Record<Name, Timing & { ratio: number }>;
  for (const { name, timings } of runs) {
    const [wallMs, cpuMs] = [medianOf(timings, 'wallMs'), medianOf(timings, 'cpuMs')];
    const ratio = wallMs / baseline;
    results[name as Name] = { wallMs, cpuMs, ratio };
    console.log(
      `${name.padEnd(width)}  ${wallMs.toFixed(1)} ms, ${cpuMs.toFixed(1)} ms CPU, ${ratio.toFixed(2)}x`,
    );
  }
  return results;
}
