import { AppError } from "../../shared/errors.ts";
import type { NewPrompt } from "../../shared/terminal/contract.ts";
import { partOf } from "../agents/agents.ts";
import { paneOf } from "../agents/session.ts";
import { Queue } from "../platform/queue.ts";
import type { SessionParts } from "../sessions/index.ts";
import type { ListedSession } from "../sessions/sessions.ts";
import type { Core } from "../transport/core.ts";
import { agentIn, typeIntoProgram } from "./pane-program.ts";
import { forgetOldPrompts, progressOf } from "./sent-prompts.ts";
import { isUpload } from "./uploads.ts";

/** The one way that a prompt gets to a session: once, and in the order that it was sent. */
export class Prompter {
  readonly #core: Core;
  readonly #sessionParts: SessionParts;
  readonly #queues = new WeakMap<ListedSession, Queue>();

  constructor(core: Core, sessionParts: SessionParts) {
    this.#core = core;
    this.#sessionParts = sessionParts;
    forgetOldPrompts(core.db);
  }

  /** Resolves once the agent is seen to have taken the text, and rejects with an `AppError` that says why not. */
  async send(sessionId: string, prompt: NewPrompt): Promise<void> {
    const session = this.#sessionParts.sessions.get(sessionId);
    await this.#queueOf(session).run(() => this.#deliver(session, prompt));
  }

  /** Empties the agent's box, if it still holds what a refusal quoted as `typed`. */
  async clear(sessionId: string, typed: string): Promise<void> {
    const session = this.#sessionParts.sessions.get(sessionId);
    await this.#queueOf(session).run(async () => {
      const agent = await agentIn(this.#sessionParts, session);
      if (!agent) throw new AppError("not_at_prompt");
      await agent.prompts?.typing?.clear(session, typed);
    });
  }

  #queueOf(session: ListedSession): Queue {
    const queue = this.#queues.get(session) ?? new Queue();
    this.#queues.set(session, queue);
    return queue;
  }

  async #deliver(session: ListedSession, { id, text, afterEnd, agentOnly }: NewPrompt): Promise<void> {
    const { db, home } = this.#core;
    const progress = progressOf(db, session.id, id);
    if (progress.earlier?.stage === "sent") return;
    if (session.ending && !afterEnd)
      throw new AppError(
        "agent_gone",
        `${session.view.agentLabel ?? "The agent"} has ended in this pane, so nothing was sent.`,
      );
    const agent = !session.ending && (await agentIn(this.#sessionParts, session));
    if (agent) {
      await partOf(agent, "prompts").send(session, {
        id,
        text,
        progress,
        isFromOutside: Boolean(agentOnly),
        isUpload: (path) => isUpload(home, path),
      });
    } else {
      if (agentOnly) throw new AppError("not_an_agent");
      await typeIntoProgram(paneOf(session), text);
    }
    progress.reach("sent");
  }
}
