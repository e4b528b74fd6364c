import { randomUUID } from "node:crypto";
import type { Screen } from "../../shared/sessions/contract.ts";
import type { PaneRef } from "./panes.ts";
import { TmuxError, tmux } from "./tmux.ts";

/** The screens of panes on one tmux server, in order, read with one process. */
export async function captureScreens(
  socket: string,
  panes: PaneRef[],
  { colour = true } = {},
): Promise<Screen[]> {
  // No program can print this in advance, to pass its text off as another pane's.
  const mark = randomUUID().slice(0, 8);
  const output = await tmux(
    socket,
    panes.flatMap(({ id }) => [
      ["display-message", "-p", "-t", id, `${mark}#{pid}.#{start_time} #{pane_width} #{pane_height}`],
      ["capture-pane", "-p", ...(colour ? ["-e"] : []), "-t", id],
    ]),
  );
  const parts = output.split(mark).slice(1);
  return parts.map((part, at) => {
    const headEnd = part.indexOf("\n");
    const [server, columns, rows] = part.slice(0, headEnd).split(" ");
    if (server !== panes[at]?.server) throw new TmuxError("server exited, and another took its place");
    return { text: part.slice(headEnd + 1, -1), columns: Number(columns), rows: Number(rows) };
  });
}

/** The last `lines` of a pane's history, then its screen. Wrapped lines are joined. */
export async function captureScrollback({ socket, server, id }: PaneRef, lines: number): Promise<string> {
  const output = await tmux(socket, [
    ["display-message", "-p", "-t", id, "#{pid}.#{start_time}"],
    ["capture-pane", "-p", "-e", "-J", "-S", `-${lines}`, "-t", id],
  ]);
  if (!output.startsWith(`${server}\n`)) throw new TmuxError("server exited, and another took its place");
  return output.slice(server.length + 1).trimEnd();
}
