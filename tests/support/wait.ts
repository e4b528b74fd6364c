import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";

export { sleep };

/** Polls until `probe` gives something truthy, and returns it. A throw counts as "not yet". */
export async function until<T>(
  probe: () => T | Promise<T>,
  { timeoutMs = 30_000, everyMs = 40 } = {},
): Promise<Exclude<T, false | "" | 0 | null | undefined>> {
  const deadline = Date.now() + timeoutMs;
  const failure = new Error();
  for (;;) {
    const last = await (async () => ({ value: await probe() }))().catch((error) => ({ error }));
    if ("value" in last && last.value) return last.value as never;
    if (Date.now() > deadline) {
      failure.message = `Gave up waiting for ${probe}\nLast: ${inspect(last)}`;
      throw failure;
    }
    await sleep(everyMs);
  }
}
