import { steadyNow } from "./clock.ts";

/** Something slow to read, which several askers can share. */
export class SharedReading<T> {
  readonly #read: () => Promise<T>;
  #latest: { value: Promise<T>; endedAt: number } | undefined;

  constructor(read: () => Promise<T>) {
    this.#read = read;
  }

  /** How long ago the last reading ended: negative while one runs, infinite when there is none. */
  get ageMs(): number {
    return this.#latest ? steadyNow() - this.#latest.endedAt : Infinity;
  }

  /** Joins a reading that is under way, or that ended less than `maxAgeMs` ago. */
  get(maxAgeMs = 0): Promise<T> {
    if (this.#latest && this.ageMs < maxAgeMs) return this.#latest.value;
    const reading = { value: this.#read(), endedAt: Infinity };
    const end = (): void => {
      reading.endedAt = steadyNow();
    };
    reading.value.then(end, end);
    this.#latest = reading;
    return reading.value;
  }

  /** What has been read, or is being read, is known to be out of date. */
  forget(): void {
    this.#latest = undefined;
  }
}
