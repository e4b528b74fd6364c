import { type Accessor, createSignal } from "solid-js";

export type Stored<T> = [Accessor<T>, (value: T) => void];

interface Entry<T> {
  value: T;
  savedAt: number;
}

export function readStored<T>(key: string): Entry<T> | undefined {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Null removes it. False if storage is full or forbidden, without which the app works on. */
export function writeStored(key: string, value: unknown): boolean {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify({ value, savedAt: Date.now() }));
    return true;
  } catch {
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
