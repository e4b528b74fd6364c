import { toWireRequest } from "../../shared/request.ts";
import type { ApiRouteKey, CallArgs, CallOf, ReplyOf } from "../../shared/routes.ts";
import { apiAddress } from "./address.ts";
import { type ApiError, callRoute, send } from "./http.ts";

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

/** For routes that pass on git's output as it is. */
export function fetchBytes<K extends ApiRouteKey>(
  key: K,
  call: CallOf<K>,
  signal?: AbortSignal,
): Promise<ArrayBuffer> {
  return callRoute(key, call, (response) => response.arrayBuffer(), { signal });
}

/** For what the browser loads itself, such as an image. */
export function addressOf<K extends ApiRouteKey>(key: K, call: CallOf<K>): string {
  return apiAddress(toWireRequest(key, call).path);
}
