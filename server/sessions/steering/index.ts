import { AppError } from "../../../shared/errors.ts";
import type { ReplyOf } from "../../../shared/routes.ts";
import { MODE_NAMES, modeNamed, modesOnOffer } from "../../agents/claude/screen/modes.ts";
import { Queue } from "../../platform/queue.ts";
import type { PaneRef } from "../../tmux/panes.ts";
import type { Core } from "../../transport/core.ts";
import type { Tracking } from "../index.ts";
import type { Tracked } from "../sessions.ts";
import { commandCompleter } from "./commands.ts";
import { completeFile } from "./files.ts";
import { interrupt } from "./interrupt.ts";
import { changeMode, readMode } from "./mode.ts";

const modesOf = ({ mode }: Tracked): ReplyOf<"GET /api/sessions/:id/mode"> => ({
  mode,
  modes: modesOnOffer(mode),
});

/** What a person does to a session besides sending it prompts: Stop, its mode, and completions. */
export function startSteering(core: Core, tracking: Tracking): void {
  const { api } = core;
  const { sessions } = tracking;
  const queues = new WeakMap<Tracked, Queue>();
  const completeCommand = commandCompleter(core);

  /** One thing at a time for a session, so that none reads a mode that another is only passing. */
  function steer<T>(id: string, work: (session: Tracked, pane: PaneRef) => Promise<T>): Promise<T> {
    const session = sessions.get(id);
    const queue = queues.get(session) ?? new Queue();
    queues.set(session, queue);
    return queue.run(() => {
      const pane = sessions.paneOf(id);
      if (session.ending || !session.view.agent) throw new AppError("not_an_agent");
      return work(session, pane);
    });
  }

  async function learnMode(session: Tracked, pane: PaneRef): Promise<string | undefined> {
    const mode = await readMode(pane);
    if (mode) sessions.update(session, { mode });
    return mode;
  }

  api.handle("POST /api/sessions/:id/interrupt", async ({ params }) => ({
    stopped: await steer(params.id, (session, pane) => interrupt(tracking, session, pane)),
  }));

  api.handle("GET /api/sessions/:id/mode", async ({ params }) => {
    const session = sessions.get(params.id);
    if (session.pane && session.view.agent && !session.ending) await steer(session.id, learnMode);
    return modesOf(session);
  });

  api.handle("POST /api/sessions/:id/mode", ({ params, body }) =>
    steer(params.id, async (session, pane) => {
      const wanted = modeNamed(body.mode);
      if (!wanted) throw new AppError("unknown_mode", `There is no such mode. Try ${MODE_NAMES.join(", ")}.`);
      const from = await learnMode(session, pane);
      if (!from) throw new AppError("mode_out_of_reach");
      await changeMode(pane, from, wanted).finally(() => learnMode(session, pane));
      return modesOf(session);
    }),
  );

  api.handle("GET /api/sessions/:id/completions", async ({ params, query: { word } }) => {
    const session = sessions.get(params.id);
    if (!session.view.agent) return { completions: [] };
    const typed = word.slice(1);
    const found = word.startsWith("/") ? completeCommand(session, typed) : completeFile(session.cwd, typed);
    return { completions: await found };
  });
}
