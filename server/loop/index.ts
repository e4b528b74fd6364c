import type { Agents } from "../agents/agents.ts";
import type { Rules, Source } from "../agents/requests.ts";
import type { Inbox } from "../inbox/inbox.ts";
import type { Notifier } from "../inbox/push/notifier.ts";
import type { Core } from "../transport/core.ts";
import { guardRoleCalls } from "./call-guard.ts";
import { GATE_SOURCE } from "./gate-item.ts";
import { mountHistoryRoutes } from "./history-routes.ts";
import { RoleAgents } from "./role-agents.ts";
import { keepRolesOut } from "./role-guard.ts";
import { mountLoopRoutes } from "./routes.ts";
import { Runners } from "./runners.ts";

function gateSource(runners: Runners): Source {
  return {
    async prepare(item, { option = "", message, files }) {
      if (item.kind !== "gate") return undefined;
      const runner = runners.get(item.detail.loopId);
      const answer = { option, message, files };
      if (!(await runner.accepts(item, answer))) return undefined;
      return () => runner.deliver(item, answer);
    },
  };
}

/** What other features may ask of the loops. */
export interface Loops {
  /** The unfinished ticket of a loop in or below `folder`, a real path. It may be running, gated or stopped. */
  openTicketIn(folder: string): string | undefined;
}

export function startLoops(
  core: Core,
  inbox: Inbox,
  notifier: Notifier,
  agents: Agents,
  rules: Rules,
): Loops {
  const runners = new Runners(core, new RoleAgents(agents), inbox, notifier);
  inbox.addSource(GATE_SOURCE, gateSource(runners));
  core.link.provide("loops", () => runners.list());
  keepRolesOut(core.api, runners.ledger);
  guardRoleCalls(core.api, rules);
  mountLoopRoutes(core, runners);
  mountHistoryRoutes(core, runners);
  return {
    openTicketIn: (folder) =>
      runners
        .list()
        .filter(({ repo, baton }) => `${repo}/`.startsWith(`${folder}/`) && baton.state !== "done")
        .flatMap(({ baton }) => baton.ticket ?? [])[0],
  };
}
