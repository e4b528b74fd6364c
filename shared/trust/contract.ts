import type { RouteTable } from "../core/definitions.ts";

export const TRUST_ROUTES = {} as const satisfies RouteTable;
