import type { RouteTable } from "../core/definitions.ts";

export const UPKEEP_ROUTES = {} as const satisfies RouteTable;
