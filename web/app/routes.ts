import type { RouteDefinition } from "@solidjs/router";
import { lazy } from "solid-js";
import { InboxPage } from "../features/inbox/inbox-page.tsx";
import { ItemPage } from "../features/inbox/item-page.tsx";
import { unlessWide } from "../ui/width.tsx";
import { Home, NotFound } from "./shell/home.tsx";

/** Only what shows a card is in the first bundle. Every other page is `lazy`. */
export const ROUTES: RouteDefinition[] = [
  { path: "/", component: Home },
  { path: "/inbox", component: InboxPage },
  { path: "/inbox/:id", component: ItemPage },
  { path: "/sessions", component: unlessWide(lazy(() => import("./deck/sessions-page.tsx"))) },
  { path: "/sessions/:id", component: unlessWide(lazy(() => import("./deck/session-page.tsx"))) },
  { path: "/board", component: lazy(() => import("./deck/board.tsx")) },
  { path: "/more", component: lazy(() => import("./tabs/more-page.tsx")) },
  { path: "/settings", component: lazy(() => import("./settings-page.tsx")) },
  { path: "/settings/audit", component: lazy(() => import("../features/access/audit-page.tsx")) },
  { path: "/settings/doctor", component: lazy(() => import("../features/host/doctor-page.tsx")) },
  { path: "/resume", component: lazy(() => import("../features/host/resume-page.tsx")) },
  { path: "/history", component: lazy(() => import("../features/inbox/history/history-page.tsx")) },
  { path: "/rules", component: lazy(() => import("../features/inbox/rules/rules-page.tsx")) },
  { path: "/loops", component: lazy(() => import("../features/loop/loops-page.tsx")) },
  { path: "/loops/:id", component: lazy(() => import("../features/loop/loop-page.tsx")) },
  { path: "/sessions/:id/repo/:tab?", component: lazy(() => import("../features/repo/repo-page.tsx")) },
  { path: "/edit", component: lazy(() => import("../features/repo/edit-page.tsx")) },
  { path: "/settings/undo", component: lazy(() => import("../features/repo/undo/undo-page.tsx")) },
  { path: "/glance", component: lazy(() => import("../features/terminal/glance/glance-page.tsx")) },
  { path: "/sessions/:id/terminal", component: lazy(() => import("../features/terminal/terminal-page.tsx")) },
  { path: "/todos", component: lazy(() => import("../features/todos/todos-page.tsx")) },
  { path: "*", component: NotFound },
];
