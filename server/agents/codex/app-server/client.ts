import { EventEmitter } from "node:events";
import { z } from "zod";
import { APP_SERVER_RETRY_MS } from "../../../../shared/agents/limits.ts";
import { AppError } from "../../../../shared/errors.ts";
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
  clientInfo: { name: "pocketdeck", title: "pocketdeck", version: VERSION },
  capabilities: { experimentalApi: true, optOutNotificationMethods: UNWANTED },
};

const Welcome = z.object({ userAgent: z.string() });

/** `absent`: none runs. `silent`: one is there, and does not answer. `unknown`: its answers make no sense. */
export type Trouble = "absent" | "silent" | "unknown";

export interface ServerRequest extends Incoming {
  id: RequestId;
}

/** The client of the app server that Codex's terminals share. It connects whenever one runs, and starts none. */
export class AppServer extends EventEmitter<{
  connected: [];
  /** The connection is gone, or a try at one has failed. */
  trouble: [Trouble];
  request: [ServerRequest];
}> {
  readonly home: string;
  /** Null while it is connected. */
  trouble: Trouble | null = "absent";
  /** Of the app server that last answered, such as `0.177.3`. */
  version: string | null = null;
  readonly #log: Log;
  readonly #listeners = new Map<string, ((params: unknown) => void)[]>();
  #connection: Connection | undefined;
  #retry: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(home: string, log: Log) {
    super();
    this.home = home;
    this.#log = log;
  }

  async start(): Promise<void> {
    const path = await findSocket(this.home);
    const trouble = path && !this.#stopped ? await this.#serve(path) : "absent";
    if (this.#stopped) return;
    this.trouble = trouble;
    this.emit("trouble", trouble);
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

  /** Answers a request of the present connection. False if it could not be sent. */
  respond(id: RequestId, result: object): boolean {
    return this.#connection?.send({ id, result }) ?? false;
  }

  /** Lasts as long as the connection, and says why that ended. */
  async #serve(path: string): Promise<Trouble> {
    const connection = new Connection(path, (message) => this.#receive(message));
    this.#connection = connection;
    try {
      await connection.opened();
      const { userAgent } = Welcome.parse(await connection.call("initialize", GREETING));
      this.version = /\d+\.\d+\.\d+/.exec(userAgent)?.[0] ?? null;
      connection.send({ method: "initialized" });
    } catch (error) {
      connection.close();
      return troubleFrom(error);
    }
    this.trouble = null;
    this.emit("connected");
    await connection.closed;
    return "absent";
  }

  #receive({ id, method, params }: Incoming): void {
    if (id !== undefined) this.emit("request", { id, method, params });
    else for (const listener of this.#listeners.get(method) ?? []) listener(params);
  }
}

function troubleFrom(error: unknown): Trouble {
  if (error instanceof AppError) return error.code === "agent_unreachable" ? "silent" : "unknown";
  if (error instanceof Error && "syscall" in error) return "absent";
  return error instanceof Error && /timed out|hang up/.test(error.message) ? "silent" : "unknown";
}
