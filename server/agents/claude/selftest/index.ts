import { join } from "node:path";
import type { Rehearsal } from "../../rehearsal.ts";
import { bash, type Reply, startModel } from "../../scripted-model.ts";
import { DEAF_MS, readScreen } from "../screen/screen.ts";
import { scratchEnvironment, skipFirstRun } from "./account.ts";
import { messagesApi } from "./model.ts";

export async function rehearse(scratchHome: string): Promise<Rehearsal> {
  const configDir = join(scratchHome, ".claude");
  skipFirstRun(configDir);
  const model = await startModel(messagesApi);
  let prompts = 0;
  function promptFor(reply: Reply): string {
    const cue = `Go on with part ${++prompts} of the self-test`;
    model.script(cue, reply);
    return cue;
  }
  return {
    env: scratchEnvironment(configDir, model.url),
    askingArguments: ["--permission-mode", "default"],
    trustOption: "Yes, I trust this folder",
    showsRequest: (screen) => readScreen(screen).showing === "dialog",
    deskAllow: { key: "1", afterMs: DEAF_MS },
    promptToRun: (command) => promptFor(bash(command)),
    promptToSay: (text) => promptFor({ text }),
    toolResults: model.toolResults,
    stop: model.stop,
  };
}
