import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import {
  APP_SERVER_PING_EVERY_MS,
  APP_SERVER_PING_MS,
  APP_SERVER_RETRY_MS,
  QUICK_ANSWER_MS,
} from "../../../../shared/agents/limits.ts";
import { AppError } from "../../../../shared/errors.ts";
import { RECENT_TURN_MS } from "../../../../shared/inbox/limits.ts";
import type { Log } from "../../../platform/log.ts";
import { VERSION } from "../../../platform/package.ts";
import { Connection, findSocket, type Incoming, type RequestId, unreachable } from "./connection.ts";

/** Streams that nothing here reads. A busy turn sends hundreds of these a second. */
const UNWANTED = [
  "item/agentMessage/delta",
  "item/plan/delta",
  "item/reasoning/summaryTextDelta",
  "item/reasoning/summaryPartAdded",
  "item/reasoning/textDelta",
  "item/commandExecution/outputDelta",
  "item/fileChange/outputDelta",
  "turn/diff/updated",
];

const GREETING = {
  // Codex puts its first client's name on every thread and every call to its model, and some of its features
  // go by that name. This is one of the two names that it leaves out, so our connecting changes nothing.
  clientInfo: { name: "codex_app_server_daemon", title: "pocketdeck", version: VERSION },
  capabilities: { experimentalApi: true, optOutNotificationMethods: UNWANTED },
};

const Welcome = z.object({ userAgent: z.string() });
export const LoadedThreads = z.object({ data: z.array(z.string()) });

/** A call that costs the app server nothing. */
const PING = ["thread/loaded/list", { limit: 1 }] as const;

/** `absent`: none runs. `silent`: one is there, and does not answer. `unknown`: its answers make no sense. */
export type Trouble = "absent" | "silent" | "unknown";

export interface ServerRequest extends Incoming {
  id: RequestId;
}

/** The client of the app server that Codex's terminals share. It connects whenever one runs, and starts none. */
export class AppServer extends EventEmitter<{
  connected: [];
  /** It was silent, and answers again on the same connection. */
  recovered: [];
  /** Its subscriptions and its requests' ids end with a connection. */
  closed: [];
  /** Repeated for as long as it lasts. */
  trouble: [Trouble];
  request: [ServerRequest];
}> {
  readonly home: string;
  /** Null while it is connected. */
  trouble: Trouble | null = "absent";
  /** Of the app server that last answered, such as `0.177.3`. */
  version: string | null = null;
  /** By the wall clock, when a connection last ended or none ran. At first it reaches back before our start. */
  unheardSince = Date.now() - RECENT_TURN_MS;
  readonly #log: Log;
  readonly #listeners = new Map<string, ((params: unknown) => void)[]>();
  #connection: Connection | undefined;
  #retry: NodeJS.Timeout | undefined;
  #isGreeted = false;
  #stopped = false;

  constructor(home: string, log: Log) {
    super();
    this.home = home;
    this.#log = log;
  }

  async start(): Promise<void> {
    const lookedAt = Date.now();
    const path = await findSocket(this.home);
    const trouble = path && !this.#stopped ? await this.#serve(path) : "absent";
    if (this.#stopped) return;
    if (trouble === "absent") this.unheardSince = lookedAt;
    if (trouble) this.#report(trouble);
    this.#retry = setTimeout(() => this.start(), APP_SERVER_RETRY_MS);
  }

  dispose(): void {
    this.#stopped = true;
    clearTimeout(this.#retry);
    this.#connection?.close();
  }

  /** Rejects with `agent_unreachable`, or with `agent_refused` and Codex's reason. */
  async call<Schema extends z.ZodType>(
    method: string,
    params: object,
    schema: Schema,
  ): Promise<z.output<Schema>> {
    if (!this.#connection || this.trouble) throw unreachable();
    const result = schema.safeParse(await this.#connection.call(method, params));
    if (result.success) return result.data;
    this.#log.warn({ method, issue: result.error.issues[0] }, "Codex's answer was not understood");
    throw new AppError("agent_refused", "This version of Codex answers in a way that is not known here.");
  }

  /** For what a page can do without. Undefined if the answer is slow, or a refusal. */
  callIfQuick<Schema extends z.ZodType>(
    method: string,
    params: object,
    schema: Schema,
  ): Promise<z.output<Schema> | undefined> {
    const late = sleep(QUICK_ANSWER_MS, undefined, { ref: false });
    return Promise.race([this.call(method, params, schema).catch(() => undefined), late]);
  }

  /** A notification that does not fit the schema is logged and dropped. */
  onNotification<Schema extends z.ZodType>(
    method: string,
    schema: Schema,
    listener: (params: z.output<Schema>) => unknown,
  ): void {
    const hear = async (params: unknown): Promise<unknown> => listener(schema.parse(params));
    const failed = (err: unknown): void =>
      this.#log.warn({ err, method }, "Codex's notification was dropped");
    const others = this.#listeners.get(method) ?? [];
    this.#listeners.set(method, [...others, (params) => void hear(params).catch(failed)]);
  }

  /** Whether it answers now. If so, all that it sent earlier has been heard. */
  async responds(): Promise<boolean> {
    const connection = this.#connection;
    if (!connection || !this.#isGreeted) return false;
    const answered = await connection.call(...PING, APP_SERVER_PING_MS).then(
      () => true,
      (error: unknown) => troubleFrom(error) !== "silent",
    );
    if (!connection.isOpen) return false;
    if (!answered) this.#report("silent");
    else if (this.trouble) {
      this.trouble = null;
      this.emit("recovered");
    }
    return answered;
  }

  /** Answers a request of the present connection. False if it could not be sent. */
  respond(id: RequestId, result: object): boolean {
    return this.#connection?.send({ id, result }) ?? false;
  }

  /** Lasts as long as the connection, and says why there was none. Why one ended, only the next try shows. */
  async #serve(path: string): Promise<Trouble | undefined> {
    const connection = new Connection(path, (message) => this.#receive(message));
    this.#connection = connection;
    try {
      await connection.opened();
      const { userAgent } = Welcome.parse(await connection.call("initialize", GREETING));
      this.version = /\d+\.\d+\.\d+/.exec(userAgent)?.[0] ?? null;
      connection.send({ method: "initialized" });
      LoadedThreads.parse(await connection.call(...PING));
    } catch (error) {
      connection.close();
      return troubleFrom(error);
    }
    this.#isGreeted = true;
    this.trouble = null;
    this.emit("connected");
    const pings = setInterval(() => this.responds(), APP_SERVER_PING_EVERY_MS);
    await connection.closed;
    clearInterval(pings);
    this.unheardSince = Date.now();
    this.#isGreeted = false;
    this.trouble = "absent";
    // When we stop, the requests go on waiting, and their cards stay for our next start.
    if (!this.#stopped) this.emit("closed");
    return undefined;
  }

  #report(trouble: Trouble): void {
    if (trouble !== this.trouble) this.#log.warn({ trouble }, "Codex's app server is out of reach");
    this.trouble = trouble;
    try {
      this.emit("trouble", trouble);
    } catch (err) {
      this.#log.error({ err }, "Codex's sessions could not be told");
    }
  }

  #receive({ id, method, params }: Incoming): void {
    // Whatever comes before the greeting is over is found again by the first look at the threads.
    if (!this.#isGreeted || this.#stopped) return;
    if (id !== undefined) this.emit("request", { id, method, params });
    else for (const listener of this.#listeners.get(method) ?? []) listener(params);
  }
}

function troubleFrom(error: unknown): Trouble {
  if (error instanceof AppError) return error.code === "agent_unreachable" ? "silent" : "unknown";
  if (error instanceof Error && "syscall" in error) return "absent";
  return error instanceof Error && /timed out|hang up/.test(error.message) ? "silent" : "unknown";
}
