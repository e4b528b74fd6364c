import { once } from "node:events";
import { realpath, stat } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { WebSocket } from "ws";
import { z } from "zod";
import { APP_SERVER_CALL_MS, MAX_APP_SERVER_MESSAGE_BYTES } from "../../../../shared/agents/limits.ts";
import { AppError } from "../../../../shared/errors.ts";
import { oneLine } from "../../../../shared/platform/visible-text.ts";
import { parseJson } from "../../../platform/json.ts";
import { limitTime } from "../../../platform/time-limit.ts";

const MAX_ERROR_CHARACTERS = 300;

export const RequestId = z.union([z.string(), z.number()]);
export type RequestId = z.infer<typeof RequestId>;

const Message = z.object({
  id: RequestId.optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});

/** A notification, or with an `id` a request that waits for a client's answer. */
export interface Incoming {
  id?: RequestId;
  method: string;
  params: unknown;
}

export const unreachable = (): AppError =>
  new AppError("agent_unreachable", "Codex does not answer just now. Try again, or use its terminal.");

/** Undefined while no app server has made its socket. The link leads to a path short enough to connect to. */
export async function findSocket(home: string): Promise<string | undefined> {
  try {
    const path = await realpath(join(home, "app-server-control", "app-server-control.sock"));
    // That path is in a shared temporary folder, where another user could take it after a reboot.
    return (await stat(path)).uid === process.getuid?.() ? path : undefined;
  } catch {
    return undefined;
  }
}

/** One WebSocket to the app server, speaking JSON-RPC. It is never reopened. */
export class Connection {
  /** Resolves when it has closed, for whatever reason. */
  readonly closed: Promise<void>;
  readonly #socket: WebSocket;
  readonly #calls = new Map<RequestId, (outcome: { result: unknown } | AppError) => void>();
  #lastId = 0;

  constructor(path: string, receive: (message: Incoming) => void) {
    this.#socket = new WebSocket("ws://localhost/", {
      createConnection: () => connect(path),
      handshakeTimeout: APP_SERVER_CALL_MS,
      maxPayload: MAX_APP_SERVER_MESSAGE_BYTES,
      perMessageDeflate: false,
      // Whoever awaits a call must see its result before the notifications that came after it.
      allowSynchronousEvents: false,
    });
    // A close follows every error.
    this.#socket.on("error", () => {});
    this.#socket.on("message", (data) => {
      const { id, method, params, result, error } = parseJson(String(data), Message) ?? {};
      if (method) return receive({ id, method, params });
      const refusal = error && `Codex refused: ${oneLine(error.message, MAX_ERROR_CHARACTERS)}`;
      this.#calls.get(id ?? "")?.(refusal ? new AppError("agent_refused", refusal) : { result });
    });
    this.closed = new Promise((resolve) =>
      this.#socket.on("close", () => {
        for (const settle of this.#calls.values()) settle(unreachable());
        resolve();
      }),
    );
  }

  get isOpen(): boolean {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  async opened(): Promise<void> {
    await once(this.#socket, "open");
  }

  call(method: string, params: object, withinMs = APP_SERVER_CALL_MS): Promise<unknown> {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      const liftLimit = limitTime(withinMs, () => this.#calls.get(id)?.(unreachable()));
      this.#calls.set(id, (outcome) => {
        liftLimit();
        this.#calls.delete(id);
        if (outcome instanceof AppError) reject(outcome);
        else resolve(outcome.result);
      });
      if (!this.send({ id, method, params })) this.#calls.get(id)?.(unreachable());
    });
  }

  /** False if the connection is not open. */
  send(message: object): boolean {
    if (!this.isOpen) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  close(): void {
    this.#socket.terminate();
  }
}
