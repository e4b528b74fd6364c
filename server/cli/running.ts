import type { ReplyOf } from "../../shared/routes.ts";
import { callServer } from "./client.ts";

/** The server on this data folder, if one answers. */
export function runningServer(): Promise<ReplyOf<"GET /local/server"> | undefined> {
  return callServer("GET /local/server").catch(() => undefined);
}
