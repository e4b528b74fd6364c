import type { Core } from "../core/core.ts";
import type { Inbox } from "../inbox/inbox.ts";
import type { Tracking } from "../sessions/index.ts";
import { Prompter } from "./prompter.ts";

/** Returns what other features send prompts with. */
export function startTerminal(core: Core, { sessions }: Tracking, _inbox: Inbox): Prompter {
  const { api } = core;
  const prompter = new Prompter(core.db, sessions);

  api.handle("POST /api/sessions/:id/prompt", async ({ params, body }) => {
    await prompter.send(params.id, body);
    return { ok: true };
  });

  return prompter;
}
