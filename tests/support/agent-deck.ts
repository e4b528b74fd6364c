import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Pane } from "./claude.ts";
import { atRest } from "./codex.ts";
import { type Step, textOf } from "./model.ts";
import { startPushService } from "./push-service.ts";
import { createSandbox, type Sandbox, type SandboxOptions } from "./sandbox.ts";
import { startServer } from "./server.ts";
import { until } from "./wait.ts";

/** A server, a phone and one real agent in tmux, for the tests of a file to share. Dispose of its sandbox. */
export async function startAgentDeck(start: (sandbox: Sandbox) => Promise<Pane>, options?: SandboxOptions) {
  const sandbox = await createSandbox(options);
  try {
    const pushes = (await startPushService(sandbox)).subscribe();
    const [server] = await Promise.all([startServer(sandbox), sandbox.pocketdeck("hooks", "install")]);
    const [phone, pane] = await Promise.all([server.pair(), start(sandbox)]);
    const { id } = await until(async () => (await phone.sessions()).find(({ agent }) => agent));
    await phone.post("/api/push/subscription", pushes.subscription);
    let turns = 0;
    /** A prompt on which the model takes these steps. */
    function cue(...steps: Step[]): string {
      const text = `Turn ${++turns}.`;
      sandbox.model.script(text, ...steps);
      return text;
    }
    const state = (state: string, reason?: string) =>
      phone.session({ id, state, ...(reason && { reason }) } as object);
    return {
      sandbox,
      server,
      phone,
      pushes,
      pane,
      id,
      cue,
      state,
      /** Starts a turn at the desk, once the last is over. */
      async play(...steps: Step[]) {
        await until(async () =>
          (await phone.sessions()).some((one) => one.id === id && ["idle", "error"].includes(one.state)),
        );
        await atRest(pane);
        await pane.prompt(cue(...steps));
      },
      send: (text: string, promptId = `prompt-${++turns}`) =>
        phone.post(`/api/sessions/${id}/prompt`, { id: promptId, text }),
      made: (name: string) => existsSync(join(sandbox.project, name)),
      stored: async (item: { id: string }) => (await phone.get(`/api/inbox/${item.id}`)).body.item,
      /** Waits until the model has been shown `text`, in any part of a request. */
      told: (text: string) => until(() => JSON.stringify(sandbox.model.requests.slice(-3)).includes(text)),
      /** The user's turns in the model's latest request. */
      prompts: () =>
        (sandbox.model.requests.findLast(({ tools }) => tools?.length)?.messages ?? [])
          .filter(({ role }) => role === "user")
          .map(textOf),
    };
  } catch (error) {
    await sandbox.dispose();
    throw error;
  }
}

export type AgentDeck = Awaited<ReturnType<typeof startAgentDeck>>;
