import type { RouteTable } from "../core/definitions.ts";

export const TODO_STATE = {};

export const TODO_ROUTES = {} as const satisfies RouteTable;
