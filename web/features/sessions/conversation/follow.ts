import { createEffect, createMemo, createSignal, on, onCleanup, untrack } from "solid-js";
import { RENEW_FOLLOW_MS } from "../../../../shared/sessions/conversation/limits.ts";
import type { ApiError } from "../../../client/http.ts";
import { createQuery } from "../../../client/query.ts";
import { member } from "../../../client/store.ts";

/**
 * Runs `catchUp` now and whenever the session has news, one run at a time. A hidden page asks
 * nothing, and the server then stops watching. Returns the last run's failure.
 */
export function follow(sessionId: string, catchUp: () => Promise<unknown>): () => string | undefined {
  const [error, setError] = createSignal<string>();
  const revision = createMemo(() => member("followed", sessionId)?.revision);
  let running = false;
  let wanted = false;

  async function run(): Promise<void> {
    wanted = !document.hidden;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await catchUp().then(
        () => setError(),
        // The session's view already says that its machine is away.
        (failure: ApiError) => setError(failure.code === "machine_down" ? undefined : failure.message),
      );
    }
    running = false;
  }

  createQuery(() => untrack(run), RENEW_FOLLOW_MS);
  createEffect(on(revision, run, { defer: true }));
  onCleanup(() => {
    wanted = false;
  });
  return error;
}
