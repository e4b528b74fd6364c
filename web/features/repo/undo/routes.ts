import type { RouteDefinition } from "@solidjs/router";
import { lazy } from "solid-js";

export const PAGES: RouteDefinition[] = [
  { path: "/settings/undo", component: lazy(() => import("./undo-page.tsx")) },
];
