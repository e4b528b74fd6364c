import { batch, createEffect, createMemo, on } from "solid-js";
import { createStore, produce } from "solid-js/store";
import type { GlanceRequest, ScreenChange } from "../../../shared/terminal/contract.ts";
import { MAX_WATCHED_SCREENS } from "../../../shared/terminal/limits.ts";
import { pageVisible } from "../../ui/page-visible.ts";
import { keepSocket } from "./socket.ts";

export interface Picture {
  columns: number;
  lines: string[];
}

export interface Pictures {
  of(sessionId: string): Picture | undefined;
  /** Null while the pictures are current, or none is wanted. */
  staleSince(): number | null;
}

/** Live pictures of some sessions' panes. With none to watch, or the page hidden, there is no socket. */
export function watchPictures(sessionIds: () => string[]): Pictures {
  const [pictures, setPictures] = createStore<Record<string, Picture>>({});
  const wanted = createMemo(() => pageVisible() && sessionIds().length > 0);
  const watch = (): boolean =>
    socket.send({ type: "watch", sessionIds: sessionIds().slice(0, MAX_WATCHED_SCREENS) });

  function apply({ sessionId, columns, rows, lines }: ScreenChange): void {
    if (!pictures[sessionId]) setPictures(sessionId, { columns, lines: [] });
    setPictures(
      sessionId,
      produce((picture) => {
        picture.columns = columns;
        for (const [at, line] of Object.entries(lines)) picture.lines[Number(at)] = line;
        picture.lines.splice(rows);
      }),
    );
  }

  const socket = keepSocket<GlanceRequest>({
    path: () => "/api/glance",
    wanted,
    onOpen: watch,
    onOutput(output, done) {
      const changes: ScreenChange[] = JSON.parse(new TextDecoder().decode(output));
      batch(() => changes.forEach(apply));
      done();
    },
  });
  createEffect(on(sessionIds, watch));
  return {
    of: (sessionId) => pictures[sessionId],
    staleSince: () => (wanted() ? socket.staleSince() : null),
  };
}
