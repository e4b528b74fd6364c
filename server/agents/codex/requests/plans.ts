import { z } from "zod";
import { AppError } from "../../../../shared/errors.ts";
import type { Answer, Item } from "../../../../shared/inbox/contract.ts";
import { MAX_DETAIL_BYTES } from "../../../../shared/inbox/limits.ts";
import type { AgentHost, Prompt } from "../../agent.ts";
import type { Deliver, Ending, Source } from "../../requests.ts";
import { type AgentSession, FINISHED } from "../../session.ts";
import type { AppServer } from "../app-server/client.ts";
import { unreachable } from "../app-server/connection.ts";
import { dismissPlanDialog, PlanDialog } from "../terminals/plan-dialog.ts";
import { modesOnOffer, PLAN_MODE, permissionsOf, setMode } from "../threads/modes.ts";
import type { Thread } from "../threads/thread.ts";
import type { Threads } from "../threads/threads.ts";
import { title } from "../threads/titles.ts";
import { type Turns, textInput } from "../threads/turns.ts";

const SOURCE = "codex-plan";

/** What the terminal sends for its own Yes. */
const GO_AHEAD = "Implement the plan.";

const Memo = z.object({ threadId: z.string(), turnId: z.string() });

interface Waiting extends z.infer<typeof Memo> {
  dialog: PlanDialog;
}

/** A plan ends its turn and is no request. So its card's answer is the next turn's prompt. */
export class Plans implements Source {
  readonly #host: AgentHost;
  readonly #server: AppServer;
  readonly #threads: Threads;
  readonly #turns: Turns;
  /** By item. */
  readonly #waiting = new Map<string, Waiting | undefined>();

  constructor(host: AgentHost, server: AppServer, threads: Threads, turns: Turns) {
    this.#host = host;
    this.#server = server;
    this.#threads = threads;
    this.#turns = turns;
  }

  start(): void {
    const { requests, sessions } = this.#host;
    for (const { item, memo } of requests.addSource(SOURCE, this))
      this.#wait(item.id, Memo.safeParse(memo).data);
    const review = (): void => this.#review();
    this.#threads.on("turn-started", review).on("swept", review);
    sessions.on("changed", review);
    sessions.on("looked", (session) => this.#lookAtDesk(session));
    this.#threads.on("turn-ended", (thread, { id }, plan) => plan && this.#raise(thread, id, plan));
  }

  async prepare(item: Item, answer: Answer): Promise<Deliver | undefined> {
    const session = this.#host.sessions.find(item.sessionId);
    if (!session || item.kind !== "plan") return undefined;
    if (!(await this.#server.responds())) throw unreachable();
    const thread = this.#threads.of(session);
    // Just after a connection is made, a turn that followed the plan has yet to be read.
    await this.#threads.inOrder(thread, () => this.#review());
    if (thread.isActive) this.#close(item.id, "answered-elsewhere");
    return async () => {
      this.#waiting.delete(item.id);
      await dismissPlanDialog(session);
      const approved = answer.decision === "allow";
      if (approved)
        await setMode(this.#server, thread.id, answer.mode ?? item.detail.mode ?? "", thread.settings);
      const text = [approved && GO_AHEAD, answer.message].filter(Boolean).join("\n\n");
      if (text) await this.#turns.submit(thread, textInput(text));
      return "taken";
    };
  }

  /** For a prompt that is about to take the place of a plan's answer. */
  async makeWay(session: AgentSession, { isFromOutside }: Prompt): Promise<void> {
    if (![...this.#waiting.values()].some((plan) => plan?.threadId === session.conversationId)) return;
    if (isFromOutside) throw new AppError("dialog_up");
    await dismissPlanDialog(session);
  }

  #raise(thread: Thread, turnId: string, markdown: string): void {
    const session = this.#threads.listing.sessionOf(thread.id);
    if (!session || !thread.settings) return;
    this.#host.sessions.update(session, { activity: FINISHED });
    const key = `${SOURCE} ${thread.id} ${turnId}`;
    // A recent turn is read again after a restart.
    if (this.#host.requests.findByKey(key) || Buffer.byteLength(markdown) > MAX_DETAIL_BYTES) return;
    const mode = permissionsOf(thread.settings);
    const modes = modesOnOffer(mode).filter(({ name }) => name !== PLAN_MODE);
    const heading = markdown
      .trimStart()
      .split("\n", 1)[0]
      ?.replace(/^#+\s*/, "");
    const card = {
      kind: "plan",
      title: title(`Plan: ${heading}`),
      detail: { markdown, mode, modes },
    } as const;
    const memo = { threadId: thread.id, turnId };
    const request = { source: SOURCE, key, sessionId: session.id, card, path: "direct" } as const;
    this.#wait(this.#host.requests.raise({ ...request, memo }).id, memo);
  }

  #wait(id: string, memo: z.infer<typeof Memo> | undefined): void {
    this.#waiting.set(id, memo && { ...memo, dialog: new PlanDialog() });
  }

  async #lookAtDesk(session: AgentSession): Promise<void> {
    for (const [id, plan] of this.#waiting) {
      const isDeclined =
        plan?.threadId === session.conversationId && (await plan.dialog.wasDeclined(session));
      // An answer from here closes the dialog too.
      if (isDeclined && this.#waiting.has(id)) this.#close(id, "answered-elsewhere");
    }
  }

  #review(): void {
    for (const [id, memo] of this.#waiting) {
      const thread = this.#threads.find(memo?.threadId);
      const latestTurn = thread?.turn?.id ?? thread?.endedTurnId;
      if (!memo || !this.#threads.listing.sessionOf(memo.threadId)) this.#close(id, "gone");
      else if (latestTurn && latestTurn !== memo.turnId) this.#close(id, "answered-elsewhere");
    }
  }

  #close(id: string, ending: Ending): void {
    this.#waiting.delete(id);
    this.#host.requests.close(id, ending);
  }
}
