import { join } from "node:path";
import { z } from "zod";
import { Lapse } from "../../../shared/inbox/rules/contract.ts";
import { MAX_LAPSES } from "../../../shared/inbox/rules/limits.ts";
import { jsonFile } from "../../platform/json-file.ts";
import type { Core } from "../../transport/core.ts";

/** Keeps the periods in which no rule was applied, until a person has seen them. Returns how to add one. */
export function keepLapses({ api, home, link, log }: Core): (lapse: Lapse) => void {
  const file = jsonFile(join(home, "rules-off.json"), z.array(Lapse), log);
  let lapses = file.read() ?? [];
  const member = (lapse: Lapse): Lapse & { id: string } => ({ id: String(lapse.from), ...lapse });

  function keep(next: Lapse[]): void {
    const before = lapses;
    lapses = next;
    for (const lapse of before) if (!next.includes(lapse)) link.remove("lapses", member(lapse).id);
    for (const lapse of next) if (!before.includes(lapse)) link.put("lapses", member(lapse));
    file.tryWrite(lapses);
  }

  link.provide("lapses", () => lapses.map(member));
  api.handle("GET /api/rule-lapses", () => ({ lapses }));
  api.handle("DELETE /api/rule-lapses", () => {
    keep([]);
    return { lapses };
  });

  return (lapse) => {
    log.warn(lapse, "the rules were off");
    const last = lapses.at(-1);
    const all =
      last && lapse.from <= last.to
        ? [
            ...lapses.slice(0, -1),
            { ...lapse, from: Math.min(last.from, lapse.from), calls: last.calls + lapse.calls },
          ]
        : [...lapses, lapse];
    // A run of harmless restarts must not push out a period in which calls went unchecked.
    const dropped = all.length > MAX_LAPSES && (all.slice(0, -1).find(({ calls }) => !calls) ?? all[0]);
    keep(all.filter((one) => one !== dropped));
  };
}
