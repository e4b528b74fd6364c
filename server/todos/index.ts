import type { MirrorStatus } from "../../shared/todos/contract.ts";
import type { SessionParts } from "../sessions/index.ts";
import type { Core } from "../transport/core.ts";
import { LiveLists } from "./lists.ts";
import { startMirroring } from "./mirroring.ts";
import { TodoStore } from "./store.ts";

export interface Todos {
  /** Runs the mirror now. If that fails, `problem.message` says what is wrong and how to fix it. */
  tryMirror(): Promise<MirrorStatus>;
}

export function startTodos(core: Core, sessionParts: SessionParts): Todos {
  const store = new TodoStore(core.home);
  const mirror = startMirroring(core, store);
  const lists = new LiveLists(core, sessionParts, store, mirror.show);

  core.api.handle("GET /api/todos", async () => {
    await lists.settled();
    return { lists: lists.views(), mirror: mirror.status() };
  });
  core.api.handle("POST /api/todos/mirror/retry", async () => {
    await lists.settled();
    mirror.runNow();
    return mirror.status();
  });

  return { tryMirror: () => lists.settled().then(mirror.tryNow) };
}
