import type { RouteDefinition } from "@solidjs/router";
import ListChecks from "lucide-solid/icons/list-checks";
import { lazy } from "solid-js";
import type { Tab } from "../../app/routes.ts";

export const PAGES: RouteDefinition[] = [
  { path: "/todos", component: lazy(() => import("./todos-page.tsx")) },
];

export const TABS: Tab[] = [{ href: "/todos", label: "Todos", icon: ListChecks }];
