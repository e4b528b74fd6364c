import { machineOf } from "../../../shared/machines/ids.ts";
import type { Core } from "../../transport/core.ts";
import { keepLastHeard } from "./last-heard.ts";
import { pushForMachines } from "./notices.ts";
import { sendNoticesHome } from "./outbox.ts";
import type { DeckParts } from "./parts.ts";
import { hearPagesAtHome, reportPagesToMachines } from "./presence.ts";
import { shareRules, takeRulesFromHome } from "./rules.ts";

/** A machine that is away keeps its sessions' places, since nobody knows which of them have gone. */
function forgetOldPlaces({ others, placements }: DeckParts): void {
  const prune = (machine: string): void =>
    placements.forget((id) => machineOf(id) === machine && !others.find("sessions", id));
  others.on("ready", prune).on("removed", prune);
  others.on(
    "dropped",
    (collection, gone) => collection === "sessions" && placements.forget((id) => id === gone),
  );
}

/** What crosses a link with no device asking: pushes, presence and rules. Any server may become either end. */
export function startOneDeck(core: Core, parts: DeckParts): void {
  keepLastHeard(core, parts);
  pushForMachines(core, parts);
  reportPagesToMachines(core, parts);
  shareRules(core, parts);
  forgetOldPlaces(parts);

  sendNoticesHome(core, parts);
  hearPagesAtHome(core, parts);
  takeRulesFromHome(core, parts);
}
