import type { RouteDefinition } from "@solidjs/router";
import { lazy } from "solid-js";

export const PAGES: RouteDefinition[] = [
  { path: "/rules", component: lazy(() => import("./rules-page.tsx")) },
];
