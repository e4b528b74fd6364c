import { AppError, type ErrorCode } from "../../shared/errors.ts";
import type { Side } from "../../shared/machines/contract.ts";
import { MARK, type Refusal, writeMessage } from "../machines/link/handshake.ts";
import { callServer, connectToServer } from "./client.ts";

const REFUSALS: Partial<Record<ErrorCode, Refusal["refused"]>> = {
  server_down: "stopped",
  server_silent: "frozen",
  // The server that runs is older than this command.
  not_found: "version",
};

/** Joins ssh's input and output to the server. Nothing that the caller sends chooses `side` or `name`. */
export async function bridge(side: Side, name?: string): Promise<void> {
  // sshd sets this only for a forced command.
  const restricted = process.env.SSH_ORIGINAL_COMMAND !== undefined;
  const { ticket } = await callServer("POST /local/machines/tickets", {
    body: { side, name, restricted },
  }).catch(async (error: unknown) => {
    const refused = error instanceof AppError && REFUSALS[error.code];
    if (refused) await writeMessage(process.stdout, { refused }, MARK);
    throw error;
  });
  const server = connectToServer();
  for (const stream of [server, process.stdin, process.stdout]) stream.on("error", () => process.exit(1));
  server.on("close", () => process.stdout.write("", () => process.exit()));
  server.write(`CONNECT /${ticket} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
  server.pipe(process.stdout);
  process.stdin.pipe(server);
}
