import { steadyNow } from "../../../platform/clock.ts";
import type { AppServer } from "../app-server/client.ts";
import { Resumed, type TurnItem } from "./protocol.ts";
import type { Thread } from "./thread.ts";

/** The steps of the latest turn. Of a call that began before we subscribed, only a resume tells. */
export async function readWholeTurn(server: AppServer, thread: Thread): Promise<TurnItem[]> {
  const initialTurnsPage = { limit: 1, itemsView: "full" };
  const params = { threadId: thread.id, excludeTurns: true, initialTurnsPage };
  const resumed = await server.call("thread/resume", params, Resumed);
  thread.resumedAt = steadyNow();
  return resumed.initialTurnsPage?.data[0]?.items ?? [];
}
