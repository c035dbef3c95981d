export interface Recent<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value, weight: number): Value;
}

/** A map that forgets what was used longest ago once its weights add up to more than `capacity`. */
export function createRecent<Value>(capacity: number): Recent<Value> {
  const entries = new Map<string, { value: Value; weight: number }>();
  let total = 0;
  let newest: string | undefined;
  return {
    get(key) {
      const entry = entries.get(key);
      if (entry && key !== newest) {
        entries.delete(key);
        entries.set((newest = key), entry);
      }
      return entry?.value;
    },
    set(key, value, weight) {
      total += weight - (entries.get(key)?.weight ?? 0);
      entries.delete(key);
      entries.set((newest = key), { value, weight });
      for (const [oldest, entry] of entries) {
        if (total <= capacity || oldest === key) break;
        entries.delete(oldest);
        total -= entry.weight;
      }
      return value;
    },
  };
}
