import type { RouteDefinition } from "@solidjs/router";
import Repeat from "lucide-solid/icons/repeat";
import { lazy } from "solid-js";
import type { Tab } from "../../app/routes.ts";

export const PAGES: RouteDefinition[] = [
  { path: "/loops", component: lazy(() => import("./loops-page.tsx")) },
  { path: "/loops/:id", component: lazy(() => import("./loop-page.tsx")) },
];

export const TABS: Tab[] = [{ href: "/loops", label: "Loops", icon: Repeat }];
