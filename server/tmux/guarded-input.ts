import type { PaneRef } from "./panes.ts";
import { preparePaste } from "./paste.ts";
import { TmuxError, tmux } from "./tmux.ts";

/** A pane's screen, with a mark that changes when its cursor moves to another row or hides. */
export interface Sight {
  text: string;
  mark: string;
  cursor: { row: number; column: number; shown: boolean };
}

const MARK = "#{pid}.#{start_time} #{cursor_flag} #{cursor_y}";

export async function lookAtPane({ socket, server, id }: PaneRef): Promise<Sight> {
  const output = await tmux(socket, [
    ["display-message", "-p", "-t", id, `${MARK} #{cursor_x}`],
    ["capture-pane", "-p", "-t", id],
  ]);
  if (!output.startsWith(`${server} `)) throw new TmuxError("server exited, and another took its place");
  const headEnd = output.indexOf("\n");
  const [, shown, row, column] = output.slice(0, headEnd).split(" ");
  const cursor = { row: Number(row), column: Number(column), shown: shown === "1" };
  return { mark: `${server} ${shown} ${row}`, text: output.slice(headEnd + 1), cursor };
}

/**
 * Writes as `typeInPane` does, but only if the pane still has `mark`, and says whether it did. tmux
 * checks and writes in one step, so no delay on the way there can put the bytes on another screen.
 */
export async function pasteIfUnchanged(
  { socket, id }: PaneRef,
  mark: string,
  text: string | string[],
  { bracketed = false } = {},
): Promise<boolean> {
  const { buffer, content, command } = preparePaste(id, text, bracketed);
  const giveUp = `delete-buffer -b ${buffer} ; display-message -p changed`;
  const commands = [
    ["load-buffer", "-b", buffer, "-"],
    ["if-shell", "-F", "-t", id, `#{==:${MARK},${mark}}`, command, giveUp],
  ];
  return (await tmux(socket, commands, content)) === "";
}
