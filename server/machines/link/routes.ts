import { AppError } from "../../../shared/errors.ts";
import type { Core } from "../../transport/core.ts";
import { makeLink } from "./dial.ts";
import type { Peer } from "./peer.ts";
import type { Peers } from "./peers.ts";

export function serveMachines({ api, onStop }: Core, peers: Peers): void {
  const stopping = new AbortController();
  const { signal } = stopping;
  onStop(() => stopping.abort());

  function named(name: string): Peer {
    const peer = peers.find(name) ?? peers.all().find(({ row }) => row.host === name.trim());
    if (!peer) throw new AppError("no_such_machine");
    return peer;
  }

  api.handle(["GET /api/machines", "GET /local/machines"], () => peers.listing());

  api.handle("POST /local/machines", async ({ body: { host, name } }) => {
    const { peer } = await makeLink(peers, { host, side: "machine", chosen: name, signal });
    return { machine: peer.view };
  });

  api.handle("POST /local/machines/home", async ({ body }) => {
    const link = { host: body.host, side: "home", chosen: body.name, signal } as const;
    const { peer, name, greeting } = await makeLink(peers, link);
    return { machine: peer.view, name, restricted: greeting.restricted };
  });

  api.handle("DELETE /local/machines/:name", async ({ params }) => {
    const peer = named(params.name);
    return { machine: peer.view, told: await peers.remove(peer) };
  });

  api.handle("DELETE /api/machines/:id", async ({ params }) => {
    await peers.remove(named(params.id));
    return { ok: true };
  });
}
