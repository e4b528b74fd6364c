/** Calls that overlap and have the same key share a single run of `work`. */
export function onceAtATime<Args extends unknown[], T>(
  work: (...args: Args) => Promise<T>,
  keyOf: (...args: Args) => string,
): (...args: Args) => Promise<T> {
  const running = new Map<string, Promise<T>>();
  return (...args) => {
    const key = keyOf(...args);
    const result = running.get(key) ?? work(...args).finally(() => running.delete(key));
    running.set(key, result);
    return result;
  };
}
