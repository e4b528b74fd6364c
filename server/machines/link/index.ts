import { AppError } from "../../../shared/errors.ts";
import { SILENT_MS } from "../../../shared/machines/limits.ts";
import type { Core } from "../../transport/core.ts";
import { acceptLinks } from "./accept.ts";
import { keepDialling } from "./dial.ts";
import type { Home, Links, Machines, StreamHandler } from "./ends.ts";
import { Peers } from "./peers.ts";
import { serveMachines } from "./routes.ts";

function machinesOf(peers: Peers): Machines {
  const find = (id: string) => peers.find(id, "machine");
  return Object.assign(peers.events.machine, {
    all: () => peers.all("machine").map(({ view }) => view),
    find: (id) => find(id)?.view,
    request(id, headers) {
      const peer = find(id);
      if (!peer) throw new AppError("no_such_machine");
      const client = peer.connection?.client;
      if (peer.view.state !== "up" || !client || client.destroyed) throw new AppError("machine_down");
      return client.request({ ":method": "POST", ...headers }).on("error", () => {});
    },
    clockAheadMs: (id) => find(id)?.connection?.clockAheadMs ?? 0,
  } satisfies Partial<Machines>);
}

export function startLinks(core: Core): Links {
  const handlers: [prefix: string, handler: StreamHandler][] = [];
  const peers: Peers = new Peers(core, (stream, headers) => {
    const handler = handlers.find(([prefix]) => headers[":path"]?.startsWith(prefix))?.[1];
    if (handler && peers.home) handler(stream, headers);
    else stream.respond({ ":status": 404 }, { endStream: true });
  });
  const home: Home = Object.assign(peers.events.home, {
    current: () => peers.home?.view,
    serve(prefix: string, handler: StreamHandler) {
      handlers.push([prefix, handler]);
      handlers.sort(([a], [b]) => b.length - a.length);
    },
  });
  acceptLinks(core, peers);
  serveMachines(core, peers);

  function connect(): void {
    for (const peer of peers.all()) if (peer.row.host) void keepDialling(peers, peer, peer.row.host);
    const unheard = setTimeout(() => {
      for (const peer of peers.all())
        if (peer.view.state === "connecting" && !peer.connection)
          peer.markDown(new AppError("machine_silent"));
    }, SILENT_MS);
    core.onStop(() => {
      clearTimeout(unheard);
      peers.dispose();
    });
  }

  const unrestricted = (): string[] =>
    peers.all("machine").flatMap(({ restricted, row }) => (restricted === false ? row.name : []));
  return { machines: machinesOf(peers), home, listing: () => peers.listing(), connect, unrestricted };
}
