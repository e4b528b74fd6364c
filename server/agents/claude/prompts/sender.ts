import { AppError } from "../../../../shared/errors.ts";
import { oneLine } from "../../../../shared/platform/visible-text.ts";
import type { Log } from "../../../platform/log.ts";
import { poll } from "../../../platform/poll.ts";
import { Queue } from "../../../platform/queue.ts";
import type { AgentHost, Prompt } from "../../agent.ts";
import { type AgentSession, paneOf } from "../../session.ts";
import { promptIn } from "../hooks/events.ts";
import type { HookIntake } from "../hooks/intake.ts";
import type { PromptBox } from "../screen/prompt-box.ts";
import { boxShows, boxShowsAgain, isSamePrompt, promptParts, textOf } from "../screen/prompt-text.ts";
import type { SessionFiles } from "../sessions/session-files.ts";
import { checkAgentIsInFront } from "./in-front.ts";
import { awaitIntake, findIntake } from "./intake.ts";
import { PromptTypist } from "./typist.ts";

const LOOK_AGAIN_MS = 40;

/** How far a session's state may trail its screen. */
const LAG_MS = 1000;

const QUOTED_CHARACTERS = 80;

/** What the sender knows of one session. */
interface SendState {
  queue: Queue;
  /** The latest prompt that a hook told of. */
  heard?: { text: string; at: number; answered: boolean };
  /** The typist of a prompt that was not sent, and is still in the box behind a dialog. */
  leftBehind?: PromptTypist;
}

/** Types prompts into Claude Code's box: whole, and never into a dialog, a shell or a person's draft. */
export class PromptSender {
  readonly #log: Log;
  readonly #files: SessionFiles;
  readonly #states = new WeakMap<AgentSession, SendState>();

  constructor({ sessions, log }: AgentHost, hooks: HookIntake, files: SessionFiles) {
    this.#log = log;
    this.#files = files;
    hooks.on("event", (event, session) => {
      const { happening, subagent } = event;
      if (!session || subagent) return;
      const state = this.#stateOf(session);
      if (happening.type === "prompted" && happening.text) {
        state.heard = { text: promptIn(event), at: Date.now(), answered: false };
      } else if (happening.type === "stopped" && state.heard) {
        state.heard.answered = true;
      }
    });
    sessions.on("changed", (session) => {
      const state = this.#states.get(session);
      if (state?.leftBehind && session.view.state !== "waiting")
        void state.queue.run(() => this.#takeBack(session));
    });
  }

  send(session: AgentSession, prompt: Prompt): Promise<void> {
    return this.#stateOf(session).queue.run(() => this.#type(session, prompt));
  }

  clear(session: AgentSession, typed: string): Promise<void> {
    return this.#stateOf(session).queue.run(async () => {
      const typist = await this.#typistFor(session);
      const draft = await typist.findDraft();
      if (draft && boxShows(draft, typed)) await typist.erase();
    });
  }

  #stateOf(session: AgentSession): SendState {
    const state = this.#states.get(session) ?? { queue: new Queue() };
    this.#states.set(session, state);
    return state;
  }

  async #type(session: AgentSession, { text, isUpload, progress }: Prompt): Promise<void> {
    if (!session.pane) throw new AppError("no_terminal");
    const parts = promptParts(text, isUpload);
    const sent = textOf(parts);
    const { earlier } = progress;
    const wasTaken = earlier && (await findIntake(session.transcriptPath, sent, earlier.at));
    if (wasTaken?.outcome === "taken") return;

    await this.#takeBack(session);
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
      // If the server dies in mid-paste, the next try must know the text in the box for its own.
      progress.reach("typing");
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
      this.#stateOf(session).leftBehind = typist;
      await this.#takeBack(session);
      throw error;
    }
  }

  async #typistFor(session: AgentSession): Promise<PromptTypist> {
    const typist = new PromptTypist(paneOf(session));
    await checkAgentIsInFront(this.#files, session, typist);
    return typist;
  }

  /**
   * Checks that a draft is a prompt that Claude Code put back after an early interrupt, and not a person's
   * typing.
   */
  async #checkIsPutBack(session: AgentSession, draft: PromptBox): Promise<void> {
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
  async #takeBack(session: AgentSession): Promise<void> {
    const state = this.#stateOf(session);
    const typist = state.leftBehind;
    state.leftBehind = undefined;
    if (!typist || session.ending) return;
    try {
      await checkAgentIsInFront(this.#files, session, typist);
      await typist.takeBack();
    } catch (err) {
      if (err instanceof AppError && err.code === "dialog_up") state.leftBehind = typist;
      else this.#log.warn({ err, sessionId: session.id }, "an unsent prompt was left in the box");
    }
  }
}
