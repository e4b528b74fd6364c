import type { RouteDefinition } from "@solidjs/router";
import LayoutGrid from "lucide-solid/icons/layout-grid";
import { lazy } from "solid-js";
import type { Tab } from "../../../app/routes.ts";

export const PAGES: RouteDefinition[] = [
  { path: "/glance", component: lazy(() => import("./glance-page.tsx")) },
];

export const TABS: Tab[] = [{ href: "/glance", label: "Glance", icon: LayoutGrid }];
