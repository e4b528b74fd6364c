import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, lt } from "drizzle-orm";
import { AppError, type ErrorCode } from "../../shared/errors.ts";
import type { NewPrompt } from "../../shared/terminal/contract.ts";
import { PROMPT_REMEMBERED_MS } from "../../shared/terminal/limits.ts";
import { type BoxContent, readPromptBox } from "../claude/prompt-box.ts";
import { readScreen } from "../claude/screen.ts";
import type { Database } from "../core/database.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { lookAtPane, pasteIfUnchanged, type Sight } from "../tmux/guarded-input.ts";
import { typeInPane } from "../tmux/panes.ts";
import { sentPrompts } from "./tables.ts";

const LOOK_AGAIN_MS = 40;

/** A program that shows nothing of a paste for this long gets its Enter anyway. */
const ECHO_MS = 1500;

/** A screen that changes under this many attempts in a row is not a prompt at rest. */
const MAX_ATTEMPTS = 10;

interface Writing {
  bracketed?: boolean;
  agentOnly?: boolean;
  /** Said in place of the usual reasons. */
  refusal?: ErrorCode;
  /** What the prompt box must not hold, each with its reason. */
  objections?: Partial<Record<BoxContent, ErrorCode>>;
}

/** A paste would join what is there, or run in a shell. */
const OCCUPIED = { text: "prompt_in_use", shell: "shell_mode" } as const;

/** Sends a prompt to a session: whole, once, and never into a dialog. */
export class Prompter {
  readonly #db: Database;
  readonly #sessions: Sessions;
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(db: Database, sessions: Sessions) {
    this.#db = db;
    this.#sessions = sessions;
    db.delete(sentPrompts)
      .where(lt(sentPrompts.at, Date.now() - PROMPT_REMEMBERED_MS))
      .run();
  }

  /** Rejects with an `AppError` that says why not. Prompts to one session go one after another. */
  send(sessionId: string, prompt: NewPrompt): Promise<void> {
    const result = Promise.resolve(this.#queues.get(sessionId)).then(() => this.#deliver(sessionId, prompt));
    const queue: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.#queues.get(sessionId) === queue && this.#queues.delete(sessionId));
    this.#queues.set(sessionId, queue);
    return result;
  }

  async #deliver(sessionId: string, { id, text, afterEnd, agentOnly }: NewPrompt): Promise<void> {
    const row = and(eq(sentPrompts.sessionId, sessionId), eq(sentPrompts.id, id));
    const stage = this.#db.select().from(sentPrompts).where(row).get()?.stage;
    if (stage === "sent") return;
    if (this.#sessions.get(sessionId).ending && !afterEnd) throw new AppError("agent_gone");
    if (!stage) {
      const pasted = text.replace(/\r\n?/g, "\n");
      const before = await this.#write(sessionId, pasted, {
        bracketed: true,
        agentOnly,
        objections: OCCUPIED,
      });
      this.#db.insert(sentPrompts).values({ sessionId, id, stage: "pasted", at: Date.now() }).run();
      await this.#awaitEcho(sessionId, before);
    }
    const enter: Writing = stage ? { objections: { empty: "prompt_left" } } : { refusal: "prompt_held" };
    await this.#write(sessionId, "\r", enter).catch((error: unknown) => {
      // The person has now been told, so their next try pastes it anew.
      if (error instanceof AppError && error.code === "prompt_left")
        this.#db.delete(sentPrompts).where(row).run();
      throw error;
    });
    this.#db.update(sentPrompts).set({ stage: "sent" }).where(row).run();
  }

  /** Returns the screen that was checked just before. */
  async #write(
    sessionId: string,
    text: string,
    { bracketed, refusal, agentOnly, objections }: Writing,
  ): Promise<Sight> {
    const pane = this.#sessions.paneOf(sessionId);
    let objection: ErrorCode | undefined;
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const sight = await lookAtPane(pane);
      const { showing } = readScreen(sight.text);
      const { process, ending } = this.#sessions.get(sessionId);
      if (showing === "dialog" && !ending) throw new AppError(refusal ?? "dialog_up");
      if (ending || (!process && showing === "unknown")) {
        if (agentOnly) throw new AppError("not_an_agent");
        await typeInPane(pane, text, { bracketed });
        return sight;
      }
      objection = showing === "prompt" ? objections?.[readPromptBox(sight.text, sight.cursor)] : undefined;
      if (
        showing === "prompt" &&
        !objection &&
        (await pasteIfUnchanged(pane, sight.mark, text, { bracketed }))
      )
        return sight;
      await sleep(LOOK_AGAIN_MS);
    }
    throw new AppError(objection ?? refusal ?? "not_at_prompt");
  }

  /** An Enter that comes while Claude Code still takes a paste in is lost. */
  async #awaitEcho(sessionId: string, before: Sight): Promise<void> {
    const pane = this.#sessions.paneOf(sessionId);
    const deadline = Date.now() + ECHO_MS;
    do await sleep(LOOK_AGAIN_MS);
    while (Date.now() < deadline && (await lookAtPane(pane)).text === before.text);
  }
}
