import { createHash } from "node:crypto";
import { z } from "zod";
import type { Answer, Card, Item } from "../../../../shared/inbox/contract.ts";
import { CONFIRM_MS, MAX_PENDING_PER_SESSION } from "../../../../shared/inbox/limits.ts";
import { newId } from "../../../platform/ids.ts";
import { poll } from "../../../platform/poll.ts";
import {
  answerByRule,
  type Deliver,
  type Delivery,
  type Ending,
  type RequestHost,
  type Ruling,
  type Source,
} from "../../requests.ts";
import type { AppServer, ServerRequest } from "../app-server/client.ts";
import { RequestId, unreachable } from "../app-server/connection.ts";
import { OfThread } from "../threads/protocol.ts";
import type { Thread } from "../threads/thread.ts";
import type { Threads } from "../threads/threads.ts";
import { type Turns, textInput } from "../threads/turns.ts";
import type { Ask } from "./ask.ts";
import { RequestReader } from "./read-request.ts";
import { ruleOn } from "./rules.ts";

const SOURCE = "codex";
const LOOK_AGAIN_MS = 5;

const About = OfThread.extend({
  turnId: z.string().nullish(),
  itemId: z.string().optional(),
  /** Set if it is about only a part of its call, such as input. How the call ends then tells nothing of it. */
  approvalId: z.string().nullish(),
});

/** `digest` is the same whenever the app server repeats a request, as it does for each new subscriber. */
const Memo = z.object({ threadId: z.string(), digest: z.string() });

/** A request that waits in the app server. */
interface Open extends z.infer<typeof About> {
  id: RequestId;
  thread: Thread;
  ask?: Ask;
  /** Its item in the inbox, once it has one. */
  cardId?: string;
  /** Whether the answer sent from here lets its call run. */
  allowed?: boolean;
  /** Codex has had an answer, and does not say whose. */
  resolved?: boolean;
}

function withFacts(card: Card, agent: string | null, ruling: Ruling | undefined): Card {
  if (card.kind !== "permission") return card;
  const reason = ruling?.effect === "ask" ? ruling.why : undefined;
  // After Always, Codex would stop asking, and the rule would no longer hold.
  return { ...card, detail: { ...card.detail, agent, ...(reason && { reason, always: null }) } };
}

/** Puts Codex's requests in the inbox, and carries the answers back. Codex itself takes only the first. */
export class Requests implements Source {
  readonly #host: RequestHost;
  readonly #server: AppServer;
  readonly #threads: Threads;
  readonly #turns: Turns;
  readonly #reader: RequestReader;
  readonly #open = new Map<RequestId, Open>();
  /** Resolved requests whose call has yet to show which answer Codex took. */
  readonly #ended = new Set<Open>();
  /** By item: cards from before a restart, until their request comes again or is known to be over. */
  readonly #stored = new Map<string, z.infer<typeof Memo> | undefined>();

  constructor(host: RequestHost, server: AppServer, threads: Threads, turns: Turns) {
    this.#host = host;
    this.#server = server;
    this.#threads = threads;
    this.#turns = turns;
    this.#reader = new RequestReader(server);
  }

  start(): void {
    const [server, threads] = [this.#server, this.#threads];
    for (const { item, memo } of this.#host.addSource(SOURCE, this))
      this.#stored.set(item.id, Memo.safeParse(memo).data);
    server.on("request", (request) => this.#receive(request));
    server.onNotification("serverRequest/resolved", z.object({ requestId: RequestId }), ({ requestId }) =>
      this.#resolve(this.#open.get(requestId)),
    );
    server.on("trouble", (trouble) => trouble !== "silent" && this.#closeStored(() => true));
    threads.on("swept", () => {
      this.#closeStored((thread) => !thread?.waitingSince);
      setTimeout(() => server.trouble || this.#closeStored(() => true), CONFIRM_MS).unref();
    });
    threads.on("call-ended", (thread, { id, status }) => this.#learn(thread, id, status !== "declined"));
    threads.on("turn-ended", (thread) => this.#forgetEnded(thread));
    threads.on("lost", (thread) => {
      this.#forgetEnded(thread);
      for (const open of this.#open.values()) if (open.thread === thread) this.#close(open, "gone");
    });
  }

  async prepare({ id }: Item, answer: Answer): Promise<Deliver | undefined> {
    // This also brings in an answer given at the desk just before. One sent to a server that hangs would be
    // taken whenever that woke.
    const responds = await this.#server.responds();
    if (responds) await poll(async () => !this.#stored.has(id), 2 * CONFIRM_MS);
    else if (this.#host.get(id).status === "pending") throw unreachable();
    const open = [...this.#open.values()].find(({ cardId }) => cardId === id);
    const result = open?.ask?.resultFor?.(answer);
    return open && result && (() => this.#deliver(open, answer, result));
  }

  #receive(request: ServerRequest): void {
    const about = About.safeParse(request.params).data;
    const thread = this.#threads.find(about?.threadId);
    if (!about || !thread || this.#open.has(request.id)) return;
    const open: Open = { ...about, id: request.id, thread };
    this.#open.set(open.id, open);
    void this.#threads.inOrder(thread, () => this.#raise(open, request));
  }

  async #raise(open: Open, request: ServerRequest): Promise<void> {
    const { thread, threadId } = open;
    const session = this.#threads.sessionOf(thread);
    const ask = session && (await this.#reader.read(thread, request));
    const ruling = ask && (await ruleOn(this.#host.rules, ask, session.cwd));
    if (this.#open.get(open.id) !== open) return;
    // Forgotten, so that it is looked at afresh if it comes again.
    if (!ask || session.ending) return void this.#open.delete(open.id);
    open.ask = ask;

    const digest = createHash("sha256").update(JSON.stringify(request)).digest("base64url");
    open.cardId = [...this.#stored].find(([, memo]) => memo?.digest === digest)?.[0];
    if (open.cardId) return void this.#stored.delete(open.cardId);

    const card = withFacts(ask.card, thread.subagentName, ruling);
    const path = ask.resultFor ? "direct" : "none";
    const item = { source: SOURCE, key: newId(), sessionId: session.id, card, path } as const;
    const siblings = [...this.#open.values()].filter(
      (one) => this.#threads.sessionOf(one.thread) === session,
    );
    if (ruling && ruling.effect !== "ask") {
      open.cardId = this.#host.recordRuling(item, ruling).id;
      void this.#obey(open, ask, answerByRule(ruling));
    } else if (siblings.filter(({ cardId }) => cardId).length < MAX_PENDING_PER_SESSION) {
      open.cardId = this.#host.raise({ ...item, memo: { threadId, digest } }).id;
    }
  }

  async #obey(open: Open, ask: Ask, answer: Answer): Promise<void> {
    if (answer.message) {
      // Told as the harness's note, since the person did not type it.
      const content = [{ type: "input_text", text: answer.message }];
      const params = { threadId: open.threadId, items: [{ type: "message", role: "developer", content }] };
      await this.#server.call("thread/inject_items", params, z.unknown()).catch(() => {});
    }
    const result = (answer.decision === "deny" && ask.quietRefusal) || ask.resultFor?.(answer);
    const delivery = result && (await this.#send(open, answer, result));
    if (open.cardId && delivery === "taken") this.#host.settle(open.cardId, delivery);
  }

  async #deliver(open: Open, answer: Answer, result: object): Promise<Delivery> {
    const { thread, threadId, turnId, ask } = open;
    const note = answer.message && textInput(answer.message);
    const stopsTurn =
      answer.decision === "deny" && ask?.card.kind === "permission" && ask.card.detail.denyStopsTurn;
    // A subagent takes no prompts.
    const reader = thread.sideOf ? thread : this.#threads.rootOf(thread);
    let delivery: Delivery = "unconfirmed";
    const send = async (): Promise<boolean> => {
      delivery = await this.#send(open, answer, result);
      return delivery === "taken";
    };
    if (!note) await send();
    else if (stopsTurn && thread === reader) await this.#turns.stopWith(thread, note, send);
    else {
      // The note goes first, so that the model reads it together with the refusal.
      const steer = { threadId, expectedTurnId: turnId, input: note };
      const joined =
        !stopsTurn && (await this.#server.call("turn/steer", steer, z.object({})).catch(() => undefined));
      if ((await send()) && !joined) await this.#turns.submit(reader, note);
    }
    return delivery;
  }

  async #send(open: Open, { decision }: Answer, result: object): Promise<Delivery> {
    if (open.resolved) return "overtaken";
    open.allowed = decision !== "deny";
    // An id means something else on the next connection.
    if (this.#open.get(open.id) !== open || !this.#server.respond(open.id, result)) return "unconfirmed";
    return (await poll(async () => open.resolved, CONFIRM_MS, LOOK_AGAIN_MS)) ? "taken" : "unconfirmed";
  }

  #resolve(open: Open | undefined): void {
    if (!open) return;
    open.resolved = true;
    // Codex also resolves the requests of a turn that was stopped.
    this.#close(open, open.thread.isActive ? "answered-elsewhere" : "gone");
    if (open.cardId && open.itemId && !open.approvalId && open.thread.isActive) this.#ended.add(open);
    if (open.cardId && open.allowed !== undefined) this.#host.settle(open.cardId, "taken");
  }

  #close({ id, cardId }: Open, ending: Ending): void {
    this.#open.delete(id);
    if (cardId) this.#host.close(cardId, ending);
  }

  /** A call that did the opposite of our answer shows that the desk's came a moment before. */
  #learn(thread: Thread, callId: string, ran: boolean): void {
    for (const open of this.#ended) {
      if (open.thread !== thread || open.itemId !== callId || !open.cardId) continue;
      this.#ended.delete(open);
      if (open.ask?.card.kind === "permission" && open.allowed === !ran)
        this.#host.settle(open.cardId, "overtaken");
      this.#host.reportRun(open.cardId, ran);
    }
  }

  #forgetEnded(thread: Thread): void {
    for (const open of this.#ended) if (open.thread === thread) this.#ended.delete(open);
  }

  #closeStored(isOver: (thread: Thread | undefined) => boolean): void {
    for (const [id, memo] of this.#stored) {
      const thread = this.#threads.find(memo?.threadId);
      if (!isOver(thread)) continue;
      this.#stored.delete(id);
      this.#host.close(id, thread?.listing === "listed" ? "answered-elsewhere" : "gone");
    }
  }
}
