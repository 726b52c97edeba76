const CACHED_ENTRIES = 1024;

/** Looks a key up, and drops the oldest entry when the cache is full. */
export function cached<T>(cache: Map<string, T>, key: string, make: () => T): T {
  let value = cache.get(key);
  if (value === undefined) {
    value = make();
    if (cache.size === CACHED_ENTRIES) cache.delete(cache.keys().next().value as string);
    cache.set(key, value);
  }
  return value;
}
