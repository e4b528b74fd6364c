import type { RouteDefinition } from "@solidjs/router";
import { lazy } from "solid-js";

export const PAGES: RouteDefinition[] = [
  { path: "/sessions/:id/repo/:tab?", component: lazy(() => import("./repo-page.tsx")) },
  { path: "/edit", component: lazy(() => import("./edit-page.tsx")) },
];
