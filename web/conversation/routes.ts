import type { RouteDefinition } from "@solidjs/router";
import { lazy } from "solid-js";

export const PAGES: RouteDefinition[] = [
  { path: "/sessions/:id/conversation", component: lazy(() => import("./conversation-page.tsx")) },
];
