import type { Method } from "./platform/definitions.ts";

interface Call {
  params?: Record<string, string>;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
  machine?: string | null;
}

export interface WireRequest {
  method: Method;
  path: string;
  body: string | undefined;
}

export function splitRouteKey(key: string): [Method, string] {
  return key.split(" ") as [Method, string];
}

/** Turns a route's key and its arguments into what goes on the wire. */
export function toWireRequest(key: string, call: unknown = {}): WireRequest {
  const { params = {}, query = {}, body, machine } = call as Call;
  const [method, pattern] = splitRouteKey(key);
  const path = pattern.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name] ?? ""));
  const search = Object.entries(machine ? { ...query, machine } : query)
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${encodeURIComponent(value)}`))
    .join("&");
  return { method, path: search ? `${path}?${search}` : path, body: JSON.stringify(body) };
}
