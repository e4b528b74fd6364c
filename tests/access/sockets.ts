import { once } from "node:events";
import type { Client } from "../support/server.ts";

/** An open socket, with the text that it has been sent, and the code that it is closed with. */
export async function openSocket(client: Client, path: string) {
  const socket = client.socket(path);
  const messages: { type: string }[] = [];
  socket.on("message", (data, binary) => binary || messages.push(JSON.parse(String(data))));
  const closed = new Promise<number>((resolve) => socket.on("close", resolve));
  await once(socket, "open");
  socket.on("error", () => {});
  return { socket, messages, closed };
}
