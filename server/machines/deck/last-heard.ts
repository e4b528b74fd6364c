import { rmSync } from "node:fs";
import { join } from "node:path";
import type { z } from "zod";
import { LinkState, MERGED, type Merged } from "../../../shared/live-state.ts";
import { jsonFile } from "../../platform/json-file.ts";
import type { Core } from "../../transport/core.ts";
import type { DeckParts } from "./parts.ts";

const LastHeard = LinkState.pick(
  Object.fromEntries(MERGED.map((name) => [name, true])) as Record<Merged, true>,
);
type LastHeard = z.infer<typeof LastHeard>;

/** Keeps a machine's state on disk for as long as it is away, so that it stays listed when the home restarts. */
export function keepLastHeard({ home, log }: Core, { machines, others }: DeckParts): void {
  const pathOf = (id: string): string => join(home, `last-heard-${id}.json`);
  const fileOf = (id: string) => jsonFile(pathOf(id), LastHeard, log);
  const forget = (id: string): void => rmSync(pathOf(id), { force: true });

  for (const { id } of machines.all()) {
    const state = fileOf(id).read();
    if (state) others.get(id).mirror.restore(state);
  }
  others.on("away", (id) => {
    if (!machines.find(id)) return;
    const { members } = others.get(id).mirror;
    fileOf(id).tryWrite(Object.fromEntries(MERGED.map((name) => [name, members.list(name)])) as LastHeard);
  });
  others.on("ready", forget).on("removed", forget);
}
