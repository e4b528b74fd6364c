import type { Core } from "../transport/core.ts";
import { daily } from "../transport/daily.ts";

export function serveUndo(core: Core): void {
  const { api, undo } = core;
  api.handle("GET /api/undo", async () => ({ entries: await undo.list() }));
  api.handle("POST /api/undo/:id", async ({ params, body }) => {
    await undo.undo(params.id, body);
    return { ok: true };
  });
  daily(core, () => undo.sweep());
}
