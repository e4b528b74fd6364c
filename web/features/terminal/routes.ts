import type { RouteDefinition } from "@solidjs/router";
import { lazy } from "solid-js";

export const PAGES: RouteDefinition[] = [
  { path: "/sessions/:id/terminal", component: lazy(() => import("./terminal-page.tsx")) },
];
