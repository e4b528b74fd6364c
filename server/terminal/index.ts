import { MAX_HISTORY_LINES } from "../../shared/terminal/limits.ts";
import type { SessionParts } from "../sessions/index.ts";
import { capturePane } from "../tmux/capture.ts";
import type { Core } from "../transport/core.ts";
import { Glance, type WatchElsewhere } from "./glance.ts";
import { Prompter } from "./prompter.ts";
import { serveSnippets } from "./snippets.ts";
import { serveTerminals } from "./terminals.ts";
import { serveUploads } from "./uploads.ts";

/** Returns what other features send prompts with. */
export function startTerminal(
  core: Core,
  sessionParts: SessionParts,
  watchElsewhere: WatchElsewhere,
): Prompter {
  const { api } = core;
  const { sessions } = sessionParts;
  const prompter = new Prompter(core, sessionParts);
  const glance = new Glance(sessions, watchElsewhere);

  api.handle("POST /api/sessions/:id/prompt", async ({ params, body }) => {
    await prompter.send(params.id, body);
    return { ok: true };
  });
  api.handle("POST /api/sessions/:id/clear-prompt", async ({ params, body }) => {
    await prompter.clear(params.id, body.typed);
    return { ok: true };
  });
  api.handle("GET /api/sessions/:id/scrollback", async ({ params }) => {
    const { text } = await capturePane(sessions.paneOf(params.id), {
      colour: true,
      history: MAX_HISTORY_LINES,
    });
    return { text: text.trimEnd() };
  });
  api.socket(
    "GET /api/glance",
    ({ device }) =>
      (socket) =>
        glance.accept(socket, device),
  );
  serveTerminals(core, sessionParts);
  serveUploads(core);
  serveSnippets(core);

  return prompter;
}
