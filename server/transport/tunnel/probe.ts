import type { z } from "zod";
import { PROBE_TIMEOUT_MS } from "../../../shared/transport/limits.ts";
import { parseJson } from "../../platform/json.ts";

/** The reply to a GET, or undefined for any failure: to a caller that polls, all mean "not yet". */
export async function probe<Schema extends z.ZodType>(
  url: string,
  schema: Schema,
  stop: AbortSignal,
): Promise<z.output<Schema> | undefined> {
  // Not AbortSignal.any: on Node 20 it leaks into a signal that lives as long as `stop` does.
  const request = new AbortController();
  const abort = (): void => request.abort();
  const timer = setTimeout(abort, PROBE_TIMEOUT_MS);
  stop.addEventListener("abort", abort);
  try {
    const response = await fetch(url, { signal: request.signal, redirect: "manual" });
    const body = await response.text();
    return response.ok ? parseJson(body, schema) : undefined;
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
    stop.removeEventListener("abort", abort);
  }
}
