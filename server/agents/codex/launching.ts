import { z } from "zod";
import type { AgentChoices } from "../../../shared/sessions/contract.ts";
import type { Config } from "../../platform/config.ts";
import type { Launching } from "../agent.ts";
import type { AppServer } from "./app-server/client.ts";
import { modesOnOffer } from "./threads/modes.ts";

/** Codex has no option that starts it in plan mode. */
const MODE_ARGUMENTS: Record<string, string[]> = {
  "read-only": ["--sandbox", "read-only", "--ask-for-approval", "on-request"],
  auto: ["--sandbox", "workspace-write", "--ask-for-approval", "on-request"],
  "auto-review": ["--approve-for-me"],
  "full-access": ["--sandbox", "danger-full-access", "--ask-for-approval", "never"],
};

const OFFERED_MODES = modesOnOffer(null).flatMap(({ name, label }) =>
  name in MODE_ARGUMENTS ? { value: name, label } : [],
);

const Models = z.object({ data: z.array(z.object({ model: z.string(), displayName: z.string() })) });

function choiceArguments({ model, mode, prompt }: AgentChoices): string[] {
  return [
    ...(model ? ["--model", model] : []),
    ...(MODE_ARGUMENTS[mode ?? ""] ?? []),
    ...(prompt ? ["--", prompt] : []),
  ];
}

export function createLaunching({ codexCommand }: Config, server: AppServer): Launching {
  /** Only a running app server knows them, so the last list is kept. */
  let models: { value: string; label: string }[] = [];
  return {
    command: codexCommand,
    howToInstall: "Install Codex, or set codexCommand in config.json.",
    async offers() {
      const listed = await server.callIfQuick("model/list", {}, Models);
      if (listed)
        models = listed.data.map(({ model, displayName }) => ({ value: model, label: displayName }));
      return { models, modes: OFFERED_MODES };
    },
    modes: Object.keys(MODE_ARGUMENTS),
    choiceArguments,
    resumeArguments: (threadId) => ["resume", threadId],
  };
}
