import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { LIST_MODELS_MS } from "../../../shared/agents/limits.ts";
import type { AgentChoices } from "../../../shared/sessions/contract.ts";
import type { Config } from "../../platform/config.ts";
import type { Launching } from "../agent.ts";
import type { AppServer } from "./app-server/client.ts";

export const HOW_TO_INSTALL = "Install Codex, or set codexCommand in config.json.";

/** Codex has no option that starts it in plan mode. */
const MODE_ARGUMENTS: Record<string, string[]> = {
  "read-only": ["--sandbox", "read-only", "--ask-for-approval", "on-request"],
  auto: ["--sandbox", "workspace-write", "--ask-for-approval", "on-request"],
  "auto-review": ["--approve-for-me"],
  "full-access": ["--sandbox", "danger-full-access", "--ask-for-approval", "never"],
};

const OFFERED_MODES = [
  { value: "read-only", label: "Read only" },
  { value: "auto", label: "Auto" },
  { value: "auto-review", label: "Approve for me" },
];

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
  async function listModels(): Promise<void> {
    const listed = await server.call("model/list", {}, Models).catch(() => undefined);
    if (listed) models = listed.data.map(({ model, displayName }) => ({ value: model, label: displayName }));
  }
  return {
    command: codexCommand,
    howToInstall: HOW_TO_INSTALL,
    async offers() {
      await Promise.race([listModels(), sleep(LIST_MODELS_MS, undefined, { ref: false })]);
      return { models, modes: OFFERED_MODES };
    },
    modes: Object.keys(MODE_ARGUMENTS),
    choiceArguments,
    resumeArguments: (threadId) => ["resume", threadId],
  };
}
