import { type Accessor, createEffect, createMemo, createSignal, onCleanup, untrack } from "solid-js";
import type { DiffQuery } from "../../../shared/repo/contract.ts";
import { FIRST_DIFF_BYTES, MAX_DIFF_BYTES } from "../../../shared/repo/limits.ts";
import { type Patch, parsePatch } from "../../../shared/repo/patch.ts";
import { fetchBytes } from "../../client/client.ts";
import { painted } from "../../ui/after-paint.ts";
import { typingPause } from "../../ui/typing-pause.ts";

export interface LoadedPatch extends Patch {
  /** `coming` while only its beginning is here; `cut` when the rest is too large ever to come. */
  rest: "none" | "coming" | "cut";
}

export interface PatchLoader {
  patch: Accessor<LoadedPatch | undefined>;
  error: Accessor<string | undefined>;
  retry(): void;
}

/** Loads again whenever `version` changes. The old patch stays up meanwhile, so the reader keeps their place. */
export function createPatch(
  id: string,
  query: Accessor<Omit<DiffQuery, "bytes">>,
  version: Accessor<string>,
): PatchLoader {
  const [patch, setPatch] = createSignal<LoadedPatch>();
  const [error, setError] = createSignal<string>();
  const [attempt, setAttempt] = createSignal(0);
  const wanted = createMemo(() => `${version()} ${attempt()}`);

  async function load(bytes: number, signal: AbortSignal): Promise<void> {
    const call = { params: { id }, query: { ...query(), bytes } };
    const reply = await fetchBytes("GET /api/sessions/:id/diff", call, signal);
    const rest = reply.byteLength < bytes ? "none" : bytes < MAX_DIFF_BYTES ? "coming" : "cut";
    const parsed = parsePatch(new TextDecoder().decode(reply));
    // Parsing and drawing in one go would hold up a key typed into the terminal.
    if (reply.byteLength > FIRST_DIFF_BYTES) await painted().then(typingPause);
    signal.throwIfAborted();
    setPatch({ ...parsed, rest });
    if (rest === "coming") await painted().then(() => load(MAX_DIFF_BYTES, signal));
  }

  createEffect(() => {
    wanted();
    const loading = new AbortController();
    onCleanup(() => loading.abort());
    setError();
    untrack(() => load(patch() ? MAX_DIFF_BYTES : FIRST_DIFF_BYTES, loading.signal)).catch(
      (failure: Error) => loading.signal.aborted || setError(failure.message),
    );
  });
  return { patch, error, retry: () => setAttempt(attempt() + 1) };
}
