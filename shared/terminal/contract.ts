import type { RouteTable } from "../core/definitions.ts";

export const TERMINAL_ROUTES = {} as const satisfies RouteTable;
