/** Runs work one piece at a time, in order. A failure is its caller's, and does not stop the rest. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {});
    return result;
  }

  /** Resolves once all the work given so far has ended. */
  settled(): Promise<unknown> {
    return this.#last;
  }
}
