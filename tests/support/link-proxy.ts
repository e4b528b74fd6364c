import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { Sandbox } from "./sandbox.ts";
import { startServer } from "./server.ts";

interface Shape {
  bitsPerSecond?: number;
  roundTripMs?: number;
  /** What a new connection costs before its first byte leaves, as TCP and TLS do. */
  connectRoundTrips?: number;
}

const PACKET_BYTES = 1400;

/** What a mobile link's own queue holds. Beyond it, the sender's socket fills up. */
const QUEUE_BYTES = 64 * 1024;

/** A TCP proxy on loopback that counts bytes, can be slow, and can lose or cut its connections. */
export async function startLinkProxy(portOf: () => number, shape: Shape = {}) {
  let { bitsPerSecond = Infinity, roundTripMs = 0, connectRoundTrips = 0 } = shape;
  const sockets = new Set<Socket>();
  let state: "up" | "held" | "silent" | "down" = "up";
  let heldOnly: "up" | "down" | undefined;
  const held = new Set<() => void>();

  function carry(from: Socket, to: Socket, direction: "up" | "down") {
    const queue: { packet: Buffer; dueAt: number }[] = [];
    let queued = 0;
    let freeAt = direction === "up" ? performance.now() + connectRoundTrips * roundTripMs : 0;
    function deliver() {
      if (state === "held" && (heldOnly ?? direction) === direction) return void held.add(deliver);
      while (queue[0] && queue[0].dueAt <= performance.now()) {
        const { packet } = queue.shift() as (typeof queue)[0];
        queued -= packet.length;
        to.write(packet);
      }
      if (queued < QUEUE_BYTES) from.resume();
      if (queue[0] && !to.destroyed) setTimeout(deliver, queue[0].dueAt - performance.now());
    }
    sockets.add(from.setNoDelay());
    from.on("error", () => {});
    from.on("close", () => {
      sockets.delete(from);
      setTimeout(() => to.destroy(), roundTripMs);
    });
    from.on("data", (data: Buffer) => {
      if (state === "silent") return;
      proxy.bytes[direction] += data.length;
      const wasIdle = !queue.length;
      for (let at = 0; at < data.length; at += PACKET_BYTES) {
        const packet = data.subarray(at, at + PACKET_BYTES);
        freeAt = Math.max(freeAt, performance.now()) + (packet.length * 8000) / bitsPerSecond;
        queue.push({ packet, dueAt: freeAt + roundTripMs / 2 });
      }
      queued += data.length;
      if (queued >= QUEUE_BYTES) from.pause();
      if (wasIdle) deliver();
    });
  }

  const server = createServer((near) => {
    if (state === "down") return void near.destroy();
    const far = connect(portOf(), "127.0.0.1");
    carry(near, far, "up");
    carry(far, near, "down");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const proxy = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    bytes: { up: 0, down: 0 },
    /**
     * `held` delivers nothing until the next state, or nothing in the direction `only`. `silent` keeps
     * connections open and loses all that is sent. `down` cuts them, and refuses more.
     */
    set(next: typeof state, only?: typeof heldOnly) {
      state = next;
      heldOnly = only;
      if (next === "down") for (const socket of sockets) socket.destroy();
      for (const deliver of [...held]) if (held.delete(deliver)) deliver();
    },
    /** Changes the link for all that is sent from now on. */
    reshape(next: Shape) {
      ({ bitsPerSecond = Infinity, roundTripMs = 0, connectRoundTrips = 0 } = next);
    },
    stop() {
      proxy.set("down");
      server.close();
    },
  };
  return proxy;
}

/** A server whose pairing links lead through a proxy. */
export async function startBehindProxy(sandbox: Sandbox) {
  const front = await startLinkProxy(() => server.port);
  sandbox.onDispose(front.stop);
  const server = await startServer(sandbox, ["--public-url", front.url]);
  return { server, front };
}
