import type { RouteDefinition } from "@solidjs/router";
import { lazy } from "solid-js";

export const PAGES: RouteDefinition[] = [
  { path: "/settings/audit", component: lazy(() => import("./audit-page.tsx")) },
];
