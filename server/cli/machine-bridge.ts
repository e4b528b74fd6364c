import { AppError, type ErrorCode } from "../../shared/errors.ts";
import type { Side } from "../../shared/machines/contract.ts";
import { framesOf } from "../machines/link/frames.ts";
import type { Refusal } from "../machines/link/handshake.ts";
import { callServer, connectToServer } from "./client.ts";

const REFUSALS: Partial<Record<ErrorCode, Refusal["refused"]>> = {
  server_down: "stopped",
  server_silent: "frozen",
  // The server that runs is older than this command.
  not_found: "version",
};

function send(bytes: Buffer): void {
  for (const frame of framesOf(bytes)) process.stdout.write(frame);
}

/** Joins ssh's input and output to the server. Nothing that the caller sends chooses `side` or `name`. */
export async function bridge(side: Side, name?: string): Promise<void> {
  // sshd sets this only for a forced command.
  const restricted = process.env.SSH_ORIGINAL_COMMAND !== undefined;
  const { ticket } = await callServer("POST /local/machines/tickets", {
    body: { side, name, restricted },
  }).catch(async (error: unknown) => {
    const refused = error instanceof AppError && REFUSALS[error.code];
    if (refused) send(Buffer.from(`${JSON.stringify({ refused })}\n`));
    throw error;
  });
  const server = connectToServer();
  for (const stream of [server, process.stdin, process.stdout]) stream.on("error", () => process.exit(1));
  server.on("close", () => process.stdout.write("", () => process.exit()));
  server.write(`CONNECT /${ticket} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
  server.on("data", (bytes) => {
    send(bytes);
    if (process.stdout.writableNeedDrain) server.pause();
  });
  process.stdout.on("drain", () => server.resume());
  process.stdin.pipe(server);
}
