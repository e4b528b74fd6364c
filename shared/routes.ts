import type { z } from "zod";
import { ACCESS_ROUTES } from "./access/contract.ts";
import { DEVICE_ROUTES } from "./access/devices/contract.ts";
import { HOOK_ROUTES } from "./agents/contract.ts";
import { HOST_ROUTES } from "./host/contract.ts";
import { INBOX_ROUTES } from "./inbox/contract.ts";
import { HISTORY_ROUTES } from "./inbox/history/contract.ts";
import { PUSH_ROUTES } from "./inbox/push/contract.ts";
import { RULE_ROUTES } from "./inbox/rules/contract.ts";
import { LOOP_ROUTES } from "./loop/contract.ts";
import { MACHINE_ROUTES } from "./machines/contract.ts";
import { CORE_ROUTES } from "./platform/contract.ts";
import { REPO_ROUTES } from "./repo/contract.ts";
import { UNDO_ROUTES } from "./repo/undo/contract.ts";
import { SESSION_ROUTES } from "./sessions/contract.ts";
import { CONVERSATION_ROUTES } from "./sessions/conversation/contract.ts";
import { PREVIEW_ROUTES } from "./sessions/previews/contract.ts";
import { STEERING_ROUTES } from "./sessions/steering/contract.ts";
import { DECK_ROUTES } from "./sessions/workspaces/contract.ts";
import { TERMINAL_ROUTES } from "./terminal/contract.ts";
import { TODO_ROUTES } from "./todos/contract.ts";
import { TUNNEL_ROUTES } from "./transport/contract.ts";

/** Every route, with who may call it. The server can mount nothing that is not here. */
export const ROUTES = {
  ...CORE_ROUTES,
  ...DECK_ROUTES,
  ...DEVICE_ROUTES,
  ...HOOK_ROUTES,
  ...INBOX_ROUTES,
  ...PUSH_ROUTES,
  ...SESSION_ROUTES,
  ...STEERING_ROUTES,
  ...PREVIEW_ROUTES,
  ...TUNNEL_ROUTES,
  ...TERMINAL_ROUTES,
  ...LOOP_ROUTES,
  ...TODO_ROUTES,
  ...CONVERSATION_ROUTES,
  ...RULE_ROUTES,
  ...HISTORY_ROUTES,
  ...REPO_ROUTES,
  ...ACCESS_ROUTES,
  ...UNDO_ROUTES,
  ...HOST_ROUTES,
  ...MACHINE_ROUTES,
};

type Routes = typeof ROUTES;
export type RouteKey = keyof Routes;
export type AccessOf<K extends RouteKey> = Routes[K]["access"];
export type LocalRouteKey = { [K in RouteKey]: AccessOf<K> extends "local" ? K : never }[RouteKey];
export type ApiRouteKey = Exclude<RouteKey, LocalRouteKey>;

type Part = "body" | "query" | "reply";
type SchemaOf<K extends RouteKey, P extends Part> = Routes[K] extends Record<P, infer S> ? S : never;

/** One part of a route, after parsing. */
export type Parsed<K extends RouteKey, P extends Part> = [SchemaOf<K, P>] extends [never]
  ? undefined
  : z.output<SchemaOf<K, P>>;

export type ReplyOf<K extends RouteKey> = Parsed<K, "reply">;

type ParamNames<Path> = Path extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Name | ParamNames<Tail>
    : Rest
  : never;

export type ParamsOf<K extends RouteKey> = Record<ParamNames<K>, string>;

type Field<Name extends string, Present, Value> = [Present] extends [never] ? unknown : Record<Name, Value>;

type Needed<K extends RouteKey> = Field<"params", ParamNames<K>, ParamsOf<K>> &
  Field<"query", SchemaOf<K, "query">, z.input<SchemaOf<K, "query">>> &
  Field<"body", SchemaOf<K, "body">, z.input<SchemaOf<K, "body">>>;

/** What a client passes to call a route. `machine`, a name or an id, is for one that has no id to tell by. */
export type CallOf<K extends RouteKey> = Needed<K> & { machine?: string | null };

/** The arguments after the route's key: optional where the route takes nothing. */
export type CallArgs<K extends RouteKey> = unknown extends Needed<K> ? [call?: CallOf<K>] : [call: CallOf<K>];
