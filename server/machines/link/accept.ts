// The end that ssh reached. `pocketdeck machine accept-…` has joined the caller to the Unix socket.
import { randomUUID } from "node:crypto";
import type { Caller } from "../../../shared/machines/contract.ts";
import { GREET_WITHIN_MS } from "../../../shared/machines/limits.ts";
import { VERSION } from "../../platform/package.ts";
import type { Core } from "../../transport/core.ts";
import { versionFault } from "./faults.ts";
import { type Greeting, Hello, type Refusal, readMessage, THIS_SERVER, writeMessage } from "./handshake.ts";
import { freeName } from "./names.ts";
import type { Peer } from "./peer.ts";
import type { Peers } from "./peers.ts";
import { Wire } from "./wire.ts";

/** A link that is stored, the name for a new one, or why there is to be none. */
function judge(peers: Peers, caller: Caller, { version, token, introduce }: Hello): Peer | string | Refusal {
  const known = peers.withToken(token);
  if (known && (known.row.side !== caller.side || known.row.host !== null || introduce))
    return { refused: "forgotten" };
  if (known && caller.name && caller.name !== known.row.name) return { refused: "other_name" };
  if (version !== VERSION) {
    if (!known?.connection) known?.markDown(versionFault(version));
    return { refused: "version" };
  }
  if (!introduce) return known ?? { refused: "forgotten" };
  const obstacle = peers.obstacle(caller.side);
  if (obstacle) return { ...obstacle, token: caller.side === "home" ? peers.home?.row.token : undefined };
  const fixed = caller.name ?? (introduce.chosen ? introduce.name : undefined);
  if (!fixed) return freeName(introduce.name, peers.isTaken);
  if (introduce.chosen && introduce.name !== fixed) return { refused: "other_name" };
  return peers.isTaken(fixed) ? { refused: "name_taken" } : fixed;
}

async function greet(peers: Peers, caller: Caller, wire: Wire): Promise<void> {
  const { side, restricted } = caller;
  const greeting: Greeting = {
    version: VERSION,
    server: THIS_SERVER,
    name: peers.name,
    callerSide: side,
    restricted,
  };
  void writeMessage(wire, greeting);
  const hello = await readMessage(wire, Hello);
  if (!hello) return void wire.destroy();
  const verdict = judge(peers, caller, hello);
  if (typeof verdict === "string") {
    void writeMessage(wire, { name: verdict });
    const peer = await peers.add({ name: verdict, side, host: null, token: hello.token }, wire);
    peer.restricted = restricted;
  } else if ("refused" in verdict) {
    await writeMessage(wire, verdict);
    wire.destroy();
  } else {
    void writeMessage(wire, { name: verdict.row.name });
    verdict.restricted = restricted;
    await peers.attach(verdict, wire);
  }
}

/** A ticket comes from an ordinary route, so that a link is behind the same guards as any write on the socket. */
export function acceptLinks({ api, log, onStop }: Core, peers: Peers): void {
  const tickets = new Map<string, Caller>();
  const greeted = new Set<Wire>();
  api.handle("POST /local/machines/tickets", ({ body }) => {
    const ticket = randomUUID();
    tickets.set(`/${ticket}`, body);
    setTimeout(() => tickets.delete(`/${ticket}`), GREET_WITHIN_MS).unref();
    return { ticket };
  });
  api.on("connect", (path, socket) => {
    const caller = tickets.get(path);
    tickets.delete(path);
    if (!caller) return void socket.destroy();
    const wire = new Wire(socket, socket);
    const late = setTimeout(() => wire.destroy(), GREET_WITHIN_MS);
    greeted.add(wire);
    greet(peers, caller, wire)
      .catch((err: unknown) => {
        log.warn({ err }, "a link did not come up");
        wire.destroy();
      })
      .finally(() => {
        clearTimeout(late);
        greeted.delete(wire);
      });
  });
  onStop(() => {
    for (const wire of greeted) wire.destroy();
  });
}
