import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Rehearsal, type ScratchFolders, scriptedPrompts } from "../../rehearsal.ts";
import { startModel } from "../../scripted-model.ts";
import { endDaemon, scratchEnvironment, writeConfig } from "./account.ts";
import { responsesApi } from "./model.ts";

/** How long its dialog ignores keys after the person has typed. */
const DEAF_MS = 1000;

export async function rehearse({ home, project }: ScratchFolders): Promise<Rehearsal> {
  const codexHome = join(home, ".codex");
  const TMPDIR = join(home, "tmp");
  mkdirSync(TMPDIR);
  const model = await startModel(responsesApi);
  writeConfig(codexHome, model.url, [project]);
  return {
    env: { ...scratchEnvironment(codexHome), TMPDIR },
    askingArguments: [],
    // In a new home it first installs its app server.
    hasStarted: (screen) => screen.includes("for agents"),
    showsRequest: (screen) => screen.includes("Yes, proceed"),
    deskAllow: { key: "y", afterMs: DEAF_MS },
    ...scriptedPrompts(model),
    async stop() {
      model.stop();
      await endDaemon(codexHome);
    },
  };
}
