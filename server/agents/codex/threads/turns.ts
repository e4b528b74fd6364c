import { z } from "zod";
import { AppError } from "../../../../shared/errors.ts";
import { STEER_CONFIRM_MS } from "../../../../shared/sessions/steering/limits.ts";
import { newId } from "../../../platform/ids.ts";
import { poll } from "../../../platform/poll.ts";
import type { Prompt } from "../../agent.ts";
import { IMAGE_PATH } from "../../image-path.ts";
import type { AppServer } from "../app-server/client.ts";
import { unreachable } from "../app-server/connection.ts";
import { TurnPage } from "./protocol.ts";
import type { Thread, TurnUnderWay } from "./thread.ts";
import type { Threads } from "./threads.ts";
import { readWholeTurn } from "./whole-turn.ts";

/** Starts the id of each prompt sent from here. */
const OURS = "pocketdeck-";

/** A prompt that was not confirmed is looked for among this many of the latest turns. */
const SEARCHED_TURNS = 20;

const LOOK_AGAIN_MS = 20;

const SLASH_COMMAND = /^\/[a-z-]+(?=\s|$)/;

const Queued = z.object({
  data: z.array(z.object({ id: z.string(), clientUserMessageId: z.string().nullish() })),
});

const Commands = z.object({ data: z.array(z.object({ itemId: z.string(), processId: z.string() })) });

/** A thread that has had no turn refuses to list anything. */
function noneYet(error: unknown): { data: never[] } {
  if (error instanceof AppError && error.code === "agent_refused") return { data: [] };
  throw error;
}

export const textInput = (text: string): object[] => [{ type: "text", text }];

/** A picture that came with the prompt is attached, and named in the text as the terminal would. */
function inputFor({ text, isUpload }: Prompt): object[] {
  const pictures: object[] = [];
  const pieces = text.replace(/\r\n?/g, "\n").trimEnd().split(IMAGE_PATH);
  const named = pieces.map((piece, at) => {
    const path = piece.replace(/\\(.)/g, "$1");
    return at % 2 && isUpload(path) ? `[Image #${pictures.push({ type: "localImage", path })}]` : piece;
  });
  return [...pictures, ...textInput(named.join(""))];
}

/** Starts and stops threads' turns. No terminal is involved, so a draft at the desk is left alone. */
export class Turns {
  readonly #server: AppServer;
  readonly #threads: Threads;
  /** Their queues stay paused, since another prompt has to come first. */
  readonly #held = new Set<Thread>();

  constructor(server: AppServer, threads: Threads) {
    this.#server = server;
    this.#threads = threads;
    threads.on("turn-ended", (thread, { status }) => status === "interrupted" && this.#goOn(thread));
  }

  /** `makeWay` runs once the prompt is sure to be sent. */
  async send(thread: Thread, prompt: Prompt, makeWay: () => Promise<void>): Promise<void> {
    const { text, progress } = prompt;
    if (!text.trim()) throw new AppError("empty_prompt");
    const command = SLASH_COMMAND.exec(text)?.[0];
    if (command && text.trim() !== "/compact") {
      const fix = "Type it there, or start the prompt with a word.";
      throw new AppError("prompt_refused", `Codex takes ${command} only in its terminal. ${fix}`);
    }
    // What is written to a server that hangs would be taken whenever that woke.
    if (!(await this.#server.responds())) throw unreachable();
    if (progress.earlier && (await this.#wasTaken(thread, OURS + prompt.id))) return;
    // Codex would drop the turn, and any request of it that waits.
    if (command && thread.isActive)
      throw new AppError("prompt_refused", "/compact would stop Codex's turn. Send it once that has ended.");
    await makeWay();
    progress.reach("unconfirmed");
    try {
      if (command) await this.#server.call("thread/compact/start", { threadId: thread.id }, z.unknown());
      else await this.submit(thread, inputFor(prompt), prompt.id);
    } catch (error) {
      if (error instanceof AppError && error.code === "agent_unreachable")
        throw new AppError(
          "not_confirmed",
          "Not confirmed: Codex gave no sign that it took the text. Send again.",
        );
      progress.forget();
      throw error;
    }
  }

  /** During a turn it is queued: input that joins a turn is lost if that is stopped. */
  async submit(thread: Thread, input: object[], id = newId()): Promise<void> {
    const method = thread.isActive ? "thread/queue/add" : "turn/start";
    await this.#server.call(
      method,
      { threadId: thread.id, input, clientUserMessageId: OURS + id },
      z.unknown(),
    );
    if (method !== "turn/start" && !thread.isActive) await this.#goOn(thread);
  }

  /** Has `input` follow at once on the turn that `stop` ends, ahead of the queue. `stop` says whether it did. */
  async stopWith(thread: Thread, input: object[], stop: () => Promise<boolean>): Promise<void> {
    this.#held.add(thread);
    try {
      if (!(await stop())) return;
      await poll(async () => !thread.isActive && !thread.turn, STEER_CONFIRM_MS, LOOK_AGAIN_MS);
      await this.submit(thread, input);
    } finally {
      this.#held.delete(thread);
      if (!thread.isActive) await this.#goOn(thread);
    }
  }

  /** Says whether a turn was running. */
  async interrupt(thread: Thread): Promise<boolean> {
    if (!(await this.#server.responds())) throw unreachable();
    // A thread is active a moment before its turn is known.
    await poll(async () => !thread.isActive || thread.turn, STEER_CONFIRM_MS, LOOK_AGAIN_MS);
    if (!thread.isActive) return false;
    const { turn } = thread;
    if (!turn) throw new AppError("stop_unconfirmed");
    if (
      turn.joinedLate &&
      (await this.#runningCommands(thread)).some(({ itemId }) => !turn.callIds.has(itemId))
    )
      for (const { id } of await readWholeTurn(this.#server, thread)) turn.callIds.add(id);
    try {
      await this.#server.call("turn/interrupt", { threadId: thread.id, turnId: turn.id }, z.unknown());
    } catch (error) {
      if (thread.isActive) throw error;
      return false;
    }
    await this.#endCommands(thread, turn);
    return true;
  }

  async #runningCommands({ id: threadId }: Thread): Promise<z.infer<typeof Commands>["data"]> {
    return (await this.#server.call("thread/backgroundTerminals/list", { threadId }, Commands).catch(noneYet))
      .data;
  }

  /** Codex lets the commands of a stopped turn run on. Those of earlier turns, such as a dev server, are spared. */
  async #endCommands(thread: Thread, { callIds }: TurnUnderWay): Promise<void> {
    for (const { itemId, processId } of await this.#runningCommands(thread)) {
      if (!callIds.has(itemId)) continue;
      await this.#server.call(
        "thread/backgroundTerminals/terminate",
        { threadId: thread.id, processId },
        z.unknown(),
      );
    }
  }

  /** Stops all that works for a thread, which would otherwise go on in the app server with no terminal. */
  async halt(thread: Thread): Promise<void> {
    const threadId = thread.id;
    const { data } = await this.#server.call("thread/queue/list", { threadId }, Queued).catch(noneYet);
    for (const { id } of data)
      await this.#server.call("thread/queue/delete", { threadId, queuedSubmissionId: id }, z.unknown());
    const working = [thread, ...this.#threads.below(thread)].filter(({ isActive }) => isActive);
    await Promise.all(working.map((one) => this.interrupt(one)));
    await this.#server.call("thread/backgroundTerminals/clean", { threadId }, z.unknown());
  }

  /** Codex pauses its queue when a turn is stopped. A prompt from here was meant to follow either way. */
  async #goOn(thread: Thread): Promise<void> {
    if (this.#held.has(thread)) return;
    const threadId = thread.id;
    try {
      const { data } = await this.#server.call("thread/queue/list", { threadId }, Queued);
      if (data[0]?.clientUserMessageId?.startsWith(OURS))
        await this.#server.call("thread/queue/start", { threadId }, z.unknown());
    } catch {
      // Another turn has begun, and the queue goes on after that.
    }
  }

  async #wasTaken({ id: threadId }: Thread, id: string): Promise<boolean> {
    const queued = await this.#server.call("thread/queue/list", { threadId }, Queued).catch(noneYet);
    if (queued.data.some(({ clientUserMessageId }) => clientUserMessageId === id)) return true;
    const params = { threadId, limit: SEARCHED_TURNS };
    const turns = await this.#server.call("thread/turns/list", params, TurnPage).catch(noneYet);
    return turns.data.some(({ items }) => items.some(({ clientId }) => clientId === id));
  }
}
