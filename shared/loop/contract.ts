import type { RouteTable } from "../core/definitions.ts";

export const LOOP_STATE = {};

export const LOOP_ROUTES = {} as const satisfies RouteTable;
