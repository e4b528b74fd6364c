import type { RouteDefinition } from "@solidjs/router";
import { lazy } from "solid-js";

export const PAGES: RouteDefinition[] = [
  { path: "/settings/doctor", component: lazy(() => import("./doctor-page.tsx")) },
  { path: "/resume", component: lazy(() => import("./resume-page.tsx")) },
];
