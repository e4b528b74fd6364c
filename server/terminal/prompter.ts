import { AppError } from "../../shared/errors.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";
import type { NewPrompt } from "../../shared/terminal/contract.ts";
import { PromptTypist } from "../agents/claude/prompts/typist.ts";
import type { PromptBox } from "../agents/claude/screen/prompt-box.ts";
import {
  boxShows,
  boxShowsAgain,
  isSamePrompt,
  promptParts,
  textOf,
} from "../agents/claude/screen/prompt-text.ts";
import { promptIn } from "../agents/claude/transcript/prompt-records.ts";
import { poll } from "../platform/poll.ts";
import { Queue } from "../platform/queue.ts";
import type { Tracking } from "../sessions/index.ts";
import type { Tracked } from "../sessions/sessions.ts";
import type { Core } from "../transport/core.ts";
import { awaitIntake, findIntake } from "./intake.ts";
import { checkAgentIsInFront, runsAgent, typeIntoProgram } from "./pane-program.ts";
import { forgetOldPrompts, type Progress, progressOf } from "./sent-prompts.ts";
import { isUpload } from "./uploads.ts";

const LOOK_AGAIN_MS = 40;

/** How far a session's state may trail its screen. */
const LAG_MS = 1000;

const QUOTED_CHARACTERS = 80;

/** What the prompter knows of one session. */
interface SendState {
  queue: Queue;
  /** The latest prompt that a hook told of. */
  heard?: { text: string; at: number; answered: boolean };
  /** Has left text in the box, behind a dialog. */
  hindered?: PromptTypist;
}

/** The one way that a prompt gets to a session: whole, once, and never into a dialog or a shell. */
export class Prompter {
  readonly #core: Core;
  readonly #tracking: Tracking;
  readonly #states = new WeakMap<Tracked, SendState>();

  constructor(core: Core, tracking: Tracking) {
    this.#core = core;
    this.#tracking = tracking;
    forgetOldPrompts(core.db);
    tracking.hooks.on("event", (event, session) => {
      const { happening, subagent } = event;
      if (!session || subagent) return;
      const state = this.#stateOf(session);
      if (happening.type === "prompted" && happening.text) {
        state.heard = { text: promptIn(event), at: Date.now(), answered: false };
      } else if (happening.type === "stopped" && state.heard) {
        state.heard.answered = true;
      }
    });
    tracking.sessions.on("changed", (session) => {
      const state = this.#states.get(session);
      if (state?.hindered && session.view.state !== "waiting")
        void state.queue.run(() => this.#tidy(session));
    });
  }

  /**
   * Resolves once the agent is seen to have taken the text, and rejects with an `AppError` that says
   * why not. Prompts to one session go one after another.
   */
  async send(sessionId: string, prompt: NewPrompt): Promise<void> {
    const session = this.#tracking.sessions.get(sessionId);
    await this.#stateOf(session).queue.run(() => this.#deliver(session, prompt));
  }

  /** Empties the agent's box, if it still holds what a refusal quoted as `typed`. */
  async clear(sessionId: string, typed: string): Promise<void> {
    const session = this.#tracking.sessions.get(sessionId);
    await this.#stateOf(session).queue.run(async () => {
      const typist = await this.#typistFor(session);
      const draft = await typist.findDraft();
      if (draft && boxShows(draft, typed)) await typist.erase();
    });
  }

  #stateOf(session: Tracked): SendState {
    const state = this.#states.get(session) ?? { queue: new Queue() };
    this.#states.set(session, state);
    return state;
  }

  async #deliver(session: Tracked, { id, text, afterEnd, agentOnly }: NewPrompt): Promise<void> {
    const progress = progressOf(this.#core.db, session.id, id);
    if (progress.earlier?.stage === "sent") return;
    if (session.ending && !afterEnd) throw new AppError("agent_gone");
    if (!session.ending && (await runsAgent(this.#tracking, session))) {
      await this.#prompt(session, text, progress);
    } else {
      if (agentOnly) throw new AppError("not_an_agent");
      await typeIntoProgram(this.#tracking.sessions.paneOf(session.id), text);
    }
    progress.reach("sent");
  }

  async #prompt(session: Tracked, text: string, progress: Progress): Promise<void> {
    const parts = promptParts(text, (path) => isUpload(this.#core.home, path));
    const sent = textOf(parts);
    const { earlier } = progress;
    const wasTaken = earlier && (await findIntake(session.transcriptPath, sent, earlier.at));
    if (wasTaken?.outcome === "taken") return;

    await this.#tidy(session);
    const typist = await this.#typistFor(session);
    const draft = await typist.findDraft();
    if (draft) {
      if (!(earlier && boxShows(draft, sent))) await this.#checkIsPutBack(session, draft);
      await typist.erase();
    } else if (earlier?.stage === "pasted") {
      // The server stopped in mid-send. The person has now been told, so their next try types it anew.
      progress.forget();
      throw new AppError("prompt_left");
    }

    try {
      await typist.type(parts);
      progress.reach("pasted");
      const since = Date.now();
      const isHeard = (): boolean => {
        const { heard } = this.#stateOf(session);
        return Boolean(heard && heard.at >= since && isSamePrompt(heard.text, sent));
      };
      await typist.enter();
      const intake = await awaitIntake({ session, typist, sent, since, isHeard });
      if (!intake) throw new AppError("not_confirmed");
      if (intake.outcome === "refused") throw new AppError("prompt_refused", intake.reason);
    } catch (error) {
      if (error instanceof AppError && error.code === "prompt_refused") progress.forget();
      else progress.reach("unconfirmed");
      this.#stateOf(session).hindered = typist;
      await this.#tidy(session);
      throw error;
    }
  }

  async #typistFor(session: Tracked): Promise<PromptTypist> {
    const typist = new PromptTypist(this.#tracking.sessions.paneOf(session.id));
    await checkAgentIsInFront(this.#tracking, session, typist);
    return typist;
  }

  /** An agent that is stopped before its first word puts the prompt back. Any other draft is a person's. */
  async #checkIsPutBack(session: Tracked, draft: PromptBox): Promise<void> {
    const { heard } = this.#stateOf(session);
    // During a turn, it is a queued prompt that someone has fetched back to edit.
    const hasStopped = async (): Promise<boolean> => session.view.state !== "working";
    const isLastPrompt = heard && !heard.answered && boxShowsAgain(draft, heard.text);
    if (isLastPrompt && (await poll(hasStopped, LAG_MS, LOOK_AGAIN_MS))) return;
    const typed = { typed: draft.text };
    if (draft.text.startsWith("!")) throw new AppError("shell_mode", undefined, typed);
    const quoted = oneLine(draft.text, QUOTED_CHARACTERS);
    throw new AppError("prompt_in_use", `“${quoted}” is typed in the terminal, so nothing was sent.`, typed);
  }

  /** Takes a prompt that was not sent out of the box. Behind a dialog, that has to wait. */
  async #tidy(session: Tracked): Promise<void> {
    const state = this.#stateOf(session);
    const typist = state.hindered;
    state.hindered = undefined;
    if (!typist || session.ending) return;
    try {
      await checkAgentIsInFront(this.#tracking, session, typist);
      await typist.takeBack();
    } catch (err) {
      if (err instanceof AppError && err.code === "dialog_up") state.hindered = typist;
      else this.#core.log.warn({ err, sessionId: session.id }, "an unsent prompt was left in the box");
    }
  }
}
