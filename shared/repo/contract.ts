import type { RouteTable } from "../core/definitions.ts";

export const REPO_STATE = {};

export const REPO_ROUTES = {} as const satisfies RouteTable;
