import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

/** For a program that must be told its port. Nothing holds the port until that program listens. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
