import type { Core } from "../core/core.ts";
import type { Inbox, Source } from "../inbox/inbox.ts";
import type { Notifier } from "../push/notifier.ts";
import { GATE_SOURCE, showsGate } from "./gate-item.ts";
import { keepRolesOut } from "./role-guard.ts";
import { mountLoopRoutes } from "./routes.ts";
import { Runners } from "./runners.ts";

function gateSource(runners: Runners): Source {
  return {
    async prepare(item, { option = "", message, files }) {
      if (item.kind !== "gate") return undefined;
      const runner = runners.get(item.detail.loopId);
      const { keeper } = runner.parts;
      const answer = { option, message, files };
      if (!(await runner.act((baton) => showsGate(item, baton) && keeper.check(answer)))) return undefined;
      return () => runner.deliver(item, answer);
    },
  };
}

export function startLoops(core: Core, inbox: Inbox, notifier: Notifier): void {
  const runners = new Runners(core, inbox, notifier);
  inbox.addSource(GATE_SOURCE, gateSource(runners));
  core.link.provide("loops", () => runners.list());
  keepRolesOut(core.api, runners.ledger);
  mountLoopRoutes(core, runners);
}
