import type { ErrorBody, ErrorCode } from "../../shared/errors.ts";
import { toWireRequest } from "../../shared/request.ts";
import type { ApiRouteKey, ReplyOf } from "../../shared/routes.ts";
import { apiAddress } from "./address.ts";
import { setDevice } from "./device.ts";
import { stopKeeping } from "./kept.ts";

/** Longer than any route takes. A resumed phone can otherwise wait on a dead connection for minutes. */
const REQUEST_TIMEOUT_MS = 15_000;

export class ApiError extends Error {
  /** `unreachable`: no reply of pocketdeck's came, so the request may or may not have arrived. */
  readonly code: ErrorCode | "unreachable";
  /** The whole reply, for routes that send something beside `error`. */
  readonly body: object;

  constructor(body?: ErrorBody) {
    super(body?.error.message ?? "Cannot reach your Mac. Check the connection and try again.");
    this.code = body?.error.code ?? "unreachable";
    this.body = body ?? {};
  }
}

/** After these, the request may have taken effect. */
export const LOST_REPLY: ApiError["code"][] = ["unreachable", "machine_dropped"];

/** The one way to the server. `read` gets a response that is OK. Throws only `ApiError`. */
export async function callRoute<T>(
  key: ApiRouteKey,
  call: unknown,
  read: (response: Response) => Promise<T>,
  { file, signal }: { file?: File; signal?: AbortSignal | null } = {},
): Promise<T> {
  const { method, path, body } = toWireRequest(key, call);
  const headers = body ? { "content-type": "application/json" } : undefined;
  const response = await fetch(apiAddress(path), { method, body: file ?? body, headers, signal }).catch(
    () => undefined,
  );
  if (response?.ok) return read(response).catch(() => Promise.reject(new ApiError()));
  // A tunnel's own error page, whatever its status, says nothing about this device.
  const reply = await response?.json().catch(() => undefined);
  const error = new ApiError(reply?.error?.code ? reply : undefined);
  if (error.code === "unpaired") setDevice(null);
  if (error.code === "locked" || error.code === "passkey_needed") stopKeeping();
  throw error;
}

/** One try at a route that replies with JSON. Features use `api`, which also asks for the passkey. */
export function send<K extends ApiRouteKey>(key: K, call?: unknown, file?: File): Promise<ReplyOf<K>> {
  const signal = file ? null : AbortSignal.timeout(REQUEST_TIMEOUT_MS);
  return callRoute(key, call, (response) => response.json(), { file, signal });
}
