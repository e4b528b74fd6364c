import Columns3 from "lucide-solid/icons/columns-3";
import Inbox from "lucide-solid/icons/inbox";
import LayoutGrid from "lucide-solid/icons/layout-grid";
import ListChecks from "lucide-solid/icons/list-checks";
import Repeat from "lucide-solid/icons/repeat";
import Settings from "lucide-solid/icons/settings";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import type { Component } from "solid-js";
import type { Role } from "../../../shared/platform/roles.ts";
import { may } from "../../client/device.ts";
import { pendingItems } from "../../client/pending-items.ts";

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
  { href: "/loops", label: "Loops", icon: Repeat },
  { href: "/glance", label: "Glance", icon: LayoutGrid },
  { href: "/todos", label: "Todos", icon: ListChecks },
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
