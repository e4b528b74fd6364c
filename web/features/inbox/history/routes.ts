import type { RouteDefinition } from "@solidjs/router";
import { lazy } from "solid-js";

export const PAGES: RouteDefinition[] = [
  { path: "/history", component: lazy(() => import("./history-page.tsx")) },
];
