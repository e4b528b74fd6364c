import type { RouteDefinition } from "@solidjs/router";
import Columns3 from "lucide-solid/icons/columns-3";
import Inbox from "lucide-solid/icons/inbox";
import Settings from "lucide-solid/icons/settings";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import { type Component, lazy } from "solid-js";
import type { Role } from "../../shared/platform/roles.ts";
import { may } from "../client/device.ts";
import { pendingItems } from "../client/pending-items.ts";
import { InboxPage } from "../features/inbox/inbox-page.tsx";
import { ItemPage } from "../features/inbox/item-page.tsx";
import { unlessWide } from "../ui/width.tsx";
import { Home, NotFound } from "./shell/home.tsx";

const FEATURES = Object.values(
  import.meta.glob<{ PAGES?: RouteDefinition[]; TABS?: Tab[] }>("../features/**/routes.ts", { eager: true }),
);

/** Only what shows a card is in the first bundle. Every other page is `lazy`. */
export const ROUTES: RouteDefinition[] = [
  { path: "/", component: Home },
  { path: "/inbox", component: InboxPage },
  { path: "/inbox/:id", component: ItemPage },
  { path: "/sessions", component: unlessWide(lazy(() => import("./deck/sessions-page.tsx"))) },
  { path: "/sessions/:id", component: unlessWide(lazy(() => import("./deck/session-page.tsx"))) },
  { path: "/board", component: lazy(() => import("./deck/board.tsx")) },
  { path: "/more", component: lazy(() => import("./shell/more-page.tsx")) },
  { path: "/settings", component: lazy(() => import("./settings-page.tsx")) },
  ...FEATURES.flatMap(({ PAGES = [] }) => PAGES),
  { path: "*", component: NotFound },
];

export interface Tab {
  href: string;
  label: string;
  icon: Component;
  /** How many things there wait for a person. */
  count?: () => number;
  /** A device with a lower role is not offered it. */
  role?: Role;
}

const TABS: Tab[] = [
  { href: "/inbox", label: "Inbox", icon: Inbox, count: () => pendingItems().length },
  { href: "/sessions", label: "Sessions", icon: SquareTerminal },
  { href: "/board", label: "Board", icon: Columns3 },
  ...FEATURES.flatMap((feature) => feature.TABS ?? []),
  { href: "/settings", label: "Settings", icon: Settings },
];

/** What a phone's tab bar holds beside "More". */
const UNDER_THE_THUMB = ["/inbox", "/sessions", "/todos", "/loops"];

export function isUnderThumb({ href }: Tab): boolean {
  return UNDER_THE_THUMB.includes(href);
}

/** Down the side of a desktop, and in the palette. */
export function allTabs(): Tab[] {
  return TABS.filter(({ role = "view" }) => may(role));
}
