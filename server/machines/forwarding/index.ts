import type { Core } from "../../transport/core.ts";
import type { Links } from "../link/ends.ts";
import { Others } from "./others.ts";
import { Router } from "./router.ts";
import { ToHome } from "./to-home.ts";

/** What features use of the machines: `others` at the home, and `toHome` on a machine. */
export interface Forwarded {
  others: Others;
  toHome: ToHome;
}

/** Makes every route and the live state reach across the links. */
export function startForwarding(core: Core, { machines, home }: Links): Forwarded {
  const others = new Others(core, machines);
  core.api.forwarding = new Router(others, core.link);
  return { others, toHome: new ToHome(core, home) };
}
