import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { Sandbox } from "../support/sandbox.ts";

/** One device's network: a TCP relay that can drop its connections, or hold back all that they carry. */
export async function openWire(sandbox: Sandbox, serverPort: number) {
  const sockets = new Set<Socket>();
  let held: (() => void)[] | undefined;
  const pass = (act: () => void) => (held ? held.push(act) : act());

  function relay(from: Socket, to: Socket) {
    sockets.add(from.setNoDelay());
    from.on("error", () => {}).on("data", (data) => pass(() => to.write(data)));
    from.on("close", () => {
      sockets.delete(from);
      pass(() => to.end());
    });
  }
  const server = createServer((near) => {
    const far = connect(serverPort, "127.0.0.1");
    relay(near, far);
    relay(far, near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  function drop() {
    for (const socket of sockets) socket.destroy();
  }
  sandbox.onDispose(() => {
    server.close();
    drop();
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    drop,
    stall() {
      held ??= [];
    },
    resume() {
      const late = held ?? [];
      held = undefined;
      for (const act of late) act();
    },
  };
}

export type Wire = Awaited<ReturnType<typeof openWire>>;
