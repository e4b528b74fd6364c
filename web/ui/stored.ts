import { type Accessor, createSignal } from "solid-js";

export type Stored<T> = [Accessor<T>, (value: T) => void];

interface Entry<T> {
  value: T;
  savedAt: number;
}

const [unwritten, setUnwritten] = createSignal<string[]>([]);

/** The keys whose latest value the browser refused to store. */
export const unwrittenKeys = unwritten;

export function readStored<T>(key: string): Entry<T> | undefined {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Null removes it. False if storage is full or forbidden, without which the app works on. */
export function writeStored(key: string, value: unknown): boolean {
  const others = (keys: string[]): string[] =>
    keys.includes(key) ? keys.filter((one) => one !== key) : keys;
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify({ value, savedAt: Date.now() }));
    setUnwritten(others);
    return true;
  } catch {
    setUnwritten((keys) => (value === null ? others(keys) : [...others(keys), key]));
    return false;
  }
}

/** A signal that survives a reload. Setting it to null or to `initial` frees its storage. */
export function createStored<T>(key: string, initial: T): Stored<T> {
  const [value, setValue] = createSignal<T>(readStored<T>(key)?.value ?? initial);
  function save(next: T): void {
    setValue(() => next);
    writeStored(key, next === initial ? null : next);
  }
  return [value, save];
}
