import { AppError } from "../../../shared/errors.ts";
import { CALDAV_TIMEOUT_MS } from "../../../shared/todos/limits.ts";
import { errorCode } from "../../platform/files.ts";
import type { CalDavAccount } from "../../platform/todo-settings.ts";

function unreachable(error: Error): never {
  const cause = error.name === "TimeoutError" ? "no answer in time" : errorCode(error.cause);
  const fix = 'Start it, or check "todos.caldav.url" in config.json.';
  throw new AppError("caldav_unreachable", cause && `The CalDAV server cannot be reached (${cause}). ${fix}`);
}

function refusal(method: string, status: number): AppError {
  if (status === 401) return new AppError("caldav_password");
  if (status >= 502 && status <= 504) return new AppError("caldav_unreachable");
  const fix =
    status === 412
      ? "A reminder changed while it was written."
      : 'Check "todos.caldav" in config.json, and that the account may write there.';
  return new AppError("mirror_failed", `The CalDAV server answered ${method} with ${status}. ${fix}`);
}

/** A `fetch` that logs in, and turns every failure into an error that never holds the password. */
export function connectionTo({ url, username, password }: CalDavAccount, stop: AbortSignal): typeof fetch {
  const authorization = `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;
  function requireOwnOrigin(address: string): void {
    const { origin } = new URL(address);
    if (origin === new URL(url).origin) return;
    const fix = 'If you trust it with the password, make that "todos.caldav.url" in config.json.';
    throw new AppError("mirror_failed", `The CalDAV server keeps its lists at ${origin}. ${fix}`);
  }
  return async (target, init = {}) => {
    requireOwnOrigin(String(target));
    const headers = new Headers(init.headers);
    headers.set("authorization", authorization);
    stop.throwIfAborted();
    const signal = AbortSignal.timeout(CALDAV_TIMEOUT_MS);
    const response = await fetch(target, { ...init, headers, signal }).catch(unreachable);
    const body = await response.text().catch(unreachable);
    // A redirect to another origin drops the login, which would pass for a wrong password.
    requireOwnOrigin(response.url);
    if (!response.ok) throw refusal(init.method ?? "GET", response.status);
    return new Response(body || null, response);
  };
}
