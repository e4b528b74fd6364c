import { join } from "node:path";
import { type Rehearsal, type ScratchFolders, scriptedPrompts } from "../../rehearsal.ts";
import { startModel } from "../../scripted-model.ts";
import { DEAF_MS, readScreen } from "../screen/screen.ts";
import { scratchEnvironment, skipFirstRun } from "./account.ts";
import { messagesApi } from "./model.ts";

export async function rehearse({ home }: ScratchFolders): Promise<Rehearsal> {
  const configDir = join(home, ".claude");
  skipFirstRun(configDir);
  const model = await startModel(messagesApi);
  return {
    env: scratchEnvironment(configDir, model.url),
    needsHooks: true,
    askingArguments: ["--permission-mode", "default"],
    trustOption: "Yes, I trust this folder",
    showsRequest: (screen) => readScreen(screen).showing === "dialog",
    deskAllow: { key: "1", afterMs: DEAF_MS },
    ...scriptedPrompts(model),
    stop: model.stop,
  };
}
