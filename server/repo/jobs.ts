import { setTimeout as sleep } from "node:timers/promises";
import { JOB_KEPT_MS, JOB_WAIT_MS } from "../../shared/repo/limits.ts";

export type Outcome<Result> = { running: true } | { running: false; result: Result };

/** Work that can outlast a request, such as a commit whose hook runs the tests. */
export class Jobs {
  readonly #jobs = new Map<string, Promise<unknown>>();

  /** Starts `work` unless this id has been seen. With no id, it waits for as long as the work takes. */
  async run<Result>(id: string | undefined, work: () => Promise<Result>): Promise<Outcome<Result>> {
    const done = (id ? this.#once(id, work) : work()).then((result) => ({ running: false as const, result }));
    return id ? Promise.race([done, sleep(JOB_WAIT_MS, { running: true as const }, { ref: false })]) : done;
  }

  #once<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const known = this.#jobs.get(id);
    if (known) return known as Promise<Result>;
    const job = work();
    this.#jobs.set(id, job);
    const forget = (): unknown => setTimeout(() => this.#jobs.delete(id), JOB_KEPT_MS).unref();
    job.then(forget, forget);
    return job;
  }
}
