// A preview of another machine's session. The home has its origin, its links and its cookies. The machine
// only connects each request to the dev server, and to no port but one that the session offers.
import type { Socket } from "node:net";
import { z } from "zod";
import { machineOf, ownId } from "../../../shared/machines/ids.ts";
import { LocalWay } from "../../sessions/previews/dev-server.ts";
import type { PreviewsElsewhere } from "../../sessions/previews/elsewhere.ts";
import type { Others } from "./others.ts";
import type { ToHome } from "./to-home.ts";

const DEV_SERVER = {
  name: "dev-server",
  schema: z.object({ sessionId: z.string(), port: z.number().int() }),
};

/** Dev servers whose process is remembered, which saves a survey of the ports for each request. */
const MAX_REMEMBERED = 16;

const ownerOf = (sessionId: string): string => machineOf(sessionId) ?? "";

export function farPreviews(others: Others, toHome: ToHome): PreviewsElsewhere {
  return {
    ports: async (id, device) =>
      (await others.call(ownerOf(id), "GET /api/sessions/:id/previews", { params: { id } }, device)).ports,

    async wayTo({ sessionId: id, port }, device) {
      const owner = ownerOf(id);
      await others.call(owner, "POST /api/sessions/:id/previews", { params: { id }, body: { port } }, device);
      const createConnection = () => others.open(owner, DEV_SERVER, { sessionId: ownId(id), port }) as Socket;
      return { options: async () => (others.isReady(owner) ? { createConnection } : undefined) };
    },

    ended(id, device) {
      others
        .call(ownerOf(id), "DELETE /api/sessions/:id/previews", { params: { id } }, device)
        .catch(() => {});
    },

    onSessionEnd(listener) {
      others.on("put", (collection, { id }) => {
        if (collection === "sessions" && others.find(collection, id)?.state === "ended") listener(id);
      });
      others.on("dropped", (collection, id) => collection === "sessions" && listener(id));
    },

    serve(isLive, find) {
      const ways = new Map<string, LocalWay>();
      toHome.accept(DEV_SERVER, async (stream, target) => {
        const key = `${target.sessionId} ${target.port}`;
        const way = ways.get(key) ?? new LocalWay(undefined, () => find(target));
        ways.set(key, way);
        for (const oldest of [...ways.keys()].slice(0, -MAX_REMEMBERED)) ways.delete(oldest);
        const socket = isLive(target.sessionId) ? await way.connect() : undefined;
        if (!socket || stream.destroyed) {
          socket?.destroy();
          stream.destroy();
          return;
        }
        socket.on("error", () => stream.destroy());
        stream.on("close", () => socket.destroy());
        stream.pipe(socket).pipe(stream);
      });
    },
  };
}
