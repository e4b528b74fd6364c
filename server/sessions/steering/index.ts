import { AppError } from "../../../shared/errors.ts";
import type { ReplyOf } from "../../../shared/routes.ts";
import type { Completion } from "../../../shared/sessions/steering/contract.ts";
import type { Agent, Completions } from "../../agents/agent.ts";
import { partOf } from "../../agents/agents.ts";
import { Queue } from "../../platform/queue.ts";
import type { Core } from "../../transport/core.ts";
import type { SessionParts } from "../index.ts";
import type { ListedSession } from "../sessions.ts";
import { commandCompleter } from "./commands.ts";

/** Completes a path below a session's folder. Searching a repo is not this folder's job, so it is handed in. */
type CompleteFile = (source: Completions, cwd: string, typed: string) => Promise<Completion[]>;

/** What a person does to a session besides sending it prompts: Stop, its mode, and completions. */
export function startSteering(
  { api }: Core,
  { agents, sessions }: SessionParts,
  completeFile: CompleteFile,
): void {
  const queues = new WeakMap<ListedSession, Queue>();
  const completeCommand = commandCompleter();

  /** Runs one action at a time per session, so that none reads the mode half way through a change. */
  function steer<T>(session: ListedSession, work: (agent: Agent) => Promise<T>): Promise<T> {
    const queue = queues.get(session) ?? new Queue();
    queues.set(session, queue);
    return queue.run(() => {
      const agent = !session.ending && agents.of(session);
      if (!agent) throw new AppError(session.pane ? "not_an_agent" : "no_terminal");
      return work(agent);
    });
  }

  function modesOf(session: ListedSession): ReplyOf<"GET /api/sessions/:id/mode"> {
    const { modes } = agents.of(session) ?? agents.default;
    return { mode: session.mode, modes: modes?.offered(session.mode) ?? [] };
  }

  api.handle("POST /api/sessions/:id/interrupt", async ({ params }) => {
    const session = sessions.get(params.id);
    return { stopped: await steer(session, (agent) => partOf(agent, "interrupt")(session)) };
  });

  api.handle("GET /api/sessions/:id/mode", async ({ params }) => {
    const session = sessions.get(params.id);
    if (agents.of(session) && !session.ending)
      await steer(session, async ({ modes }) => modes?.refresh?.(session));
    return modesOf(session);
  });

  api.handle("POST /api/sessions/:id/mode", async ({ params, body }) => {
    const session = sessions.get(params.id);
    await steer(session, (agent) => partOf(agent, "modes").set(session, body.mode));
    return modesOf(session);
  });

  api.handle("GET /api/sessions/:id/completions", async ({ params, query: { word } }) => {
    const session = sessions.get(params.id);
    const source = agents.of(session)?.completions;
    if (!source) return { completions: [] };
    const typed = word.slice(1);
    const found = word.startsWith("/")
      ? completeCommand(source, session, typed)
      : completeFile(source, session.cwd, typed);
    return { completions: await found };
  });
}
