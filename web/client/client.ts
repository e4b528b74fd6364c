import type { ErrorBody, ErrorCode } from "../../shared/errors.ts";
import { toWireRequest } from "../../shared/request.ts";
import type { ApiRouteKey, CallArgs, CallOf, ReplyOf } from "../../shared/routes.ts";
import { apiAddress } from "./address.ts";
import { setDevice } from "./device.ts";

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

/**
 * Calls a route of the contract. Nothing is queued, and nothing is sent twice but a write that was
 * refused for want of the passkey. Throws only `ApiError`.
 */
export function api<K extends ApiRouteKey>(key: K, ...[call]: CallArgs<K>): Promise<ReplyOf<K>> {
  return sendProven(key, call);
}

/** As `api`, for a route whose body is a file. It takes as long as the link needs. */
export function upload<K extends ApiRouteKey>(key: K, call: CallOf<K>, file: File): Promise<ReplyOf<K>> {
  return sendProven(key, call, file);
}

async function sendProven<K extends ApiRouteKey>(key: K, call: unknown, file?: File): Promise<ReplyOf<K>> {
  // What the app does by itself must not bring up Face ID.
  const byPerson = !key.startsWith("GET ") && navigator.userActivation?.isActive !== false;
  return send(key, call, file).catch(async (error: ApiError) => {
    if (error.code !== "passkey_needed" || !byPerson) throw error;
    const { prove } = await import("./prove.ts").catch(() => Promise.reject(error));
    await prove();
    return send(key, call, file);
  });
}

async function send<K extends ApiRouteKey>(key: K, call: unknown, file?: File): Promise<ReplyOf<K>> {
  const { method, path, body } = toWireRequest(key, call);
  const headers = body ? { "content-type": "application/json" } : undefined;
  const signal = file ? null : AbortSignal.timeout(REQUEST_TIMEOUT_MS);
  const response = await fetch(apiAddress(path), { method, body: file ?? body, headers, signal }).catch(
    () => undefined,
  );
  // A tunnel's own error page, whatever its status, says nothing about this device.
  const reply = await response?.json().catch(() => undefined);
  if (response?.ok && reply) return reply;
  const error = new ApiError(reply?.error?.code ? reply : undefined);
  if (error.code === "unpaired") setDevice(null);
  throw error;
}
