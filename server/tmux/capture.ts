import { randomUUID } from "node:crypto";
import type { Screen } from "../../shared/sessions/contract.ts";
import { type PaneRef, SERVER_FORMAT } from "./panes.ts";
import { TmuxError, tmux } from "./tmux.ts";

export interface Capture extends Screen {
  cursor: { row: number; column: number; shown: boolean };
  /** Changes when the cursor hides or moves to another row. `typeInPane` can make it a condition. */
  mark: string;
}

export const MARK_FORMAT = `${SERVER_FORMAT} #{cursor_flag} #{cursor_y}`;

interface CaptureOptions {
  colour?: boolean;
  /** Puts this many lines of the history first, and joins wrapped lines. */
  history?: number;
}

/** The screens of panes on one tmux server, in order, read with one process. */
export async function capturePanes(
  socket: string,
  panes: PaneRef[],
  { colour, history }: CaptureOptions = {},
): Promise<Capture[]> {
  // No program can print this in advance, to pass its text off as another pane's.
  const separator = randomUUID().slice(0, 8);
  const heading = `${separator}${MARK_FORMAT} #{cursor_x} #{pane_width} #{pane_height}`;
  const flags = [...(colour ? ["-e"] : []), ...(history ? ["-J", "-S", `-${history}`] : [])];
  const output = await tmux(
    socket,
    panes.flatMap(({ id }) => [
      ["display-message", "-p", "-t", id, heading],
      ["capture-pane", "-p", ...flags, "-t", id],
    ]),
  );
  const parts = output.split(separator).slice(1);
  return parts.map((part, at) => {
    const headingEnd = part.indexOf("\n");
    const [server, shown, row, column, columns, rows] = part.slice(0, headingEnd).split(" ");
    if (server !== panes[at]?.server) throw new TmuxError("server exited, and another took its place");
    return {
      text: part.slice(headingEnd + 1, -1),
      columns: Number(columns),
      rows: Number(rows),
      cursor: { row: Number(row), column: Number(column), shown: shown === "1" },
      mark: `${server} ${shown} ${row}`,
    };
  });
}

export async function capturePane(pane: PaneRef, options?: CaptureOptions): Promise<Capture> {
  const [capture] = await capturePanes(pane.socket, [pane], options);
  if (!capture) throw new TmuxError("the pane is gone");
  return capture;
}
