import type { RouteTable } from "../core/definitions.ts";

export const RULE_ROUTES = {} as const satisfies RouteTable;
