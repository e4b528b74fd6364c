import { toWireRequest } from "../../../shared/request.ts";
import type { ApiRouteKey, CallOf } from "../../../shared/routes.ts";
import { apiAddress } from "../../client/address.ts";
import { ApiError } from "../../client/client.ts";
import { sleep } from "../../ui/events.ts";

export function addressOf<K extends ApiRouteKey>(key: K, call: CallOf<K>): string {
  return apiAddress(toWireRequest(key, call).path);
}

/** For routes that pass on git's output as it is. */
export async function fetchBytes(address: string, signal?: AbortSignal): Promise<ArrayBuffer> {
  const response = await fetch(address, { signal }).catch(() => undefined);
  const bytes = response?.ok && (await response.arrayBuffer().catch(() => undefined));
  if (bytes) return bytes;
  const reply = await response?.json().catch(() => undefined);
  throw new ApiError(reply?.error?.code ? reply : undefined);
}

const LOST_REPLY_MS = 30_000;
const RETRY_MS = 1000;

type Outcome<Result> = { running: true } | { running: false; result: Result };

/** Asks again under the same id until the work, such as a commit with a slow hook, is over. */
export async function runJob<Result>(send: (job: string) => Promise<Outcome<Result>>): Promise<Result> {
  const job = crypto.randomUUID();
  let heardAt = Date.now();
  for (;;) {
    try {
      const outcome = await send(job);
      if (!outcome.running) return outcome.result;
      heardAt = Date.now();
    } catch (error) {
      // The work may well be done, and its result, such as what undoes it, is kept under the id.
      if ((error as ApiError).code !== "unreachable" || Date.now() - heardAt > LOST_REPLY_MS) throw error;
      await sleep(RETRY_MS);
    }
  }
}
