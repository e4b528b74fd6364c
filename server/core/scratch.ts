/** Above the longest key or echo that is worth the saving. */
const KEPT_VIEWS = 512;

/** Memory that is lent again and again, so that a key allocates nothing. Whoever keeps a loan copies it. */
export class Scratch {
  readonly whole: Buffer;
  readonly #views: (Buffer | undefined)[] = Array(KEPT_VIEWS).fill(undefined);

  constructor(size: number) {
    this.whole = Buffer.allocUnsafeSlow(size);
  }

  first(length: number): Buffer {
    if (length >= KEPT_VIEWS) return this.whole.subarray(0, length);
    this.#views[length] ??= this.whole.subarray(0, length);
    return this.#views[length];
  }
}
