import type { RouteTable } from "../core/definitions.ts";

export const CONVERSATION_STATE = {};

export const CONVERSATION_ROUTES = {} as const satisfies RouteTable;
