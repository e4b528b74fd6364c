import { sleep } from "../ui/events.ts";
import { randomId } from "../ui/random-id.ts";
import { ApiError, LOST_REPLY } from "./http.ts";

const LOST_REPLY_MS = 30_000;
const RETRY_MS = 1000;

/** These say that nothing was done, which is true only of the one call that gets them. */
const NOT_DELIVERED: ApiError["code"][] = ["machine_down", "machine_late"];

const CUT_OFF =
  "The link to its machine dropped before the result came. This may have taken effect, so look before you try again.";

type Outcome<Result> = { running: true } | { running: false; result: Result };

/** Asks again under the same id until the work, such as a commit with a slow hook, is over. */
export async function runJob<Result>(send: (job: string) => Promise<Outcome<Result>>): Promise<Result> {
  const job = randomId();
  let heardAt = Date.now();
  for (let isFirst = true; ; isFirst = false) {
    try {
      const outcome = await send(job);
      if (!outcome.running) return outcome.result;
      heardAt = Date.now();
    } catch (error) {
      const { code } = error as ApiError;
      const isCutOff = !isFirst && NOT_DELIVERED.includes(code);
      if (!isCutOff && !LOST_REPLY.includes(code)) throw error;
      if (Date.now() - heardAt > LOST_REPLY_MS)
        throw isCutOff ? new ApiError({ error: { code: "machine_dropped", message: CUT_OFF } }) : error;
      // The work may well be done, and its result, such as what undoes it, is kept under the id.
      await sleep(RETRY_MS);
    }
  }
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: hooks colour their output even into a pipe
const COLOUR = /\x1b\[[\d;]*[mK]/g;

/** What git and its hooks printed when they failed. */
export function outputOf(failure: unknown): string | undefined {
  const { output } = (failure instanceof ApiError ? failure.body : {}) as { output?: string };
  return output?.replace(COLOUR, "").replace(/\r\n?/g, "\n");
}

/** For a form that shows one line of failure: git's own words are added to it. */
export function explain(failure: Error): never {
  throw new Error(`${failure.message} ${outputOf(failure) ?? ""}`);
}
