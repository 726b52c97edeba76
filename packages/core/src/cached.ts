/** Looks a key up, and drops the oldest entry when the cache is full. */
export function cached<K, T>(cache: Map<K, T>, key: K, make: () => T, most = 1024): T {
  let value = cache.get(key);
  if (value === undefined) {
    value = make();
    if (cache.size === most) cache.delete(cache.keys().next().value as K);
    cache.set(key, value);
  }
  return value;
}
