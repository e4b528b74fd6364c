import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { AppError } from "../../../shared/errors.ts";
import type { Answer, Item } from "../../../shared/inbox/contract.ts";
import { NewPrompt } from "../../../shared/terminal/contract.ts";
import type { Delivery, Source } from "../../agents/requests.ts";
import { Queue } from "../../platform/queue.ts";
import type { Inbox } from "../inbox.ts";

export const REPLY_SOURCE = "reply";

type Closed = Parameters<Inbox["close"]>[1];

/** Resolves once the agent has taken the prompt, and otherwise rejects with the reason. */
type SendPrompt = (sessionId: string, prompt: NewPrompt) => Promise<unknown>;

/** The replies in the inbox, and the answers on their way to them. */
export class ReplyItems implements Source {
  readonly #inbox: Inbox;
  readonly #send: SendPrompt;
  readonly #answers = new Map<string, Queue>();
  /** Items whose answer is being typed, each with how it ends if that answer fails. */
  readonly #sending = new Map<string, Closed | null>();

  constructor(inbox: Inbox, send: SendPrompt) {
    this.#inbox = inbox;
    this.#send = send;
    inbox.on("ended", ({ id }) => this.#answers.delete(id));
  }

  of(sessionId: string): Item[] {
    return this.#inbox.pending().filter((item) => item.kind === "reply" && item.sessionId === sessionId);
  }

  /**
   * Closes a session's replies. One whose answer is being typed stays for now: this prompt may be that
   * answer.
   */
  close(sessionId: string, status: Closed): void {
    for (const { id } of this.of(sessionId)) {
      if (this.#sending.has(id)) this.#sending.set(id, status);
      else this.#inbox.close(id, status);
    }
  }

  /** Unlike a request's answer, this one is sent before it is stored: if it fails, the reply still waits. */
  prepare(item: Item, answer: Answer): Promise<(() => Promise<Delivery>) | undefined> {
    const queue = this.#answers.get(item.id) ?? new Queue();
    this.#answers.set(item.id, queue);
    return queue.run(async () => {
      // Lets the inbox store the previous answer first.
      await setImmediate();
      if (!this.#inbox.isPending(item.id)) return undefined;
      if (answer.message) await this.#type(item, answer.message);
      return async () => "taken";
    });
  }

  async #type({ id, sessionId }: Item, text: string): Promise<void> {
    // The same words again, even after a restart, are the same prompt, and are not sent twice.
    const promptId = createHash("sha256").update(`${id} ${text}`).digest("base64url");
    const { data: prompt, error } = NewPrompt.safeParse({ id: promptId, text, agentOnly: true });
    if (!prompt) throw new AppError("bad_answer", `The message ${error.issues[0]?.message}.`);
    this.#sending.set(id, null);
    try {
      await this.#send(sessionId ?? "", prompt);
    } catch (failure) {
      const overtaken = this.#sending.get(id);
      if (overtaken) this.#inbox.close(id, overtaken);
      throw failure;
    } finally {
      this.#sending.delete(id);
    }
  }
}
