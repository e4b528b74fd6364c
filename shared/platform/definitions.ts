import type { z } from "zod";
import type { Role } from "./roles.ts";

export interface ErrorEntry {
  status: 400 | 401 | 403 | 404 | 409 | 413 | 422 | 423 | 429 | 500 | 502 | 503 | 504 | 507;
  /** What happened, and what to do next. */
  message: string;
}

export interface Route {
  /** `open` needs no token. `local` exists on the Unix socket only. */
  access: Role | "open" | "local";
  query?: z.ZodType;
  body?: z.ZodType;
  /** Absent when the reply is not JSON, as for a WebSocket. */
  reply?: z.ZodType;
  maxBodyBytes?: number;
  /** Makes it a WebSocket. It describes the text messages that a client may send. */
  socket?: z.ZodType;
  /** The text messages that its WebSocket sends. Another machine's are checked against it. */
  news?: z.ZodType;
  /** All that needs `full` also needs the device's passkey, if it has one. False waives that. */
  passkey?: false;
  /** Writes and sockets are in the audit log, and reads are not, unless this says otherwise. */
  audit?: boolean;
  /** Still answers after `pocketdeck lock`. */
  whileLocked?: true;
  /**
   * A route that needs a role is forwarded to the machine that owns its id, or that `?machine=` names. Except:
   * `home` is the home's own, and no machine serves it to the home. With `handler`, the home's handler calls
   * the machines itself. `all` also goes to every machine, unless it names one.
   */
  reach?: "home" | "handler" | "all";
  /** This field of its reply gains the other machines' members of a collection in the live state. */
  lists?: { field: string; collection: string };
}

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
export type RouteTable = Record<`${Method} /${string}`, Route>;
export type ErrorTable = Record<string, ErrorEntry>;
