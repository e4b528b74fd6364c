import type { RouteTable } from "../core/definitions.ts";

export const HISTORY_ROUTES = {} as const satisfies RouteTable;
