import { spawnSync } from "node:child_process";
import { childEnvironment } from "../platform/programs.ts";
import { tmuxArguments, tmuxPath } from "./tmux.ts";

/** Shows a pane in this terminal, and returns tmux's exit status. */
export function attachHere(socket: string, pane: string): number {
  // Inside that same tmux, attaching would nest it in itself.
  const inside = process.env.TMUX?.startsWith(`${socket},`);
  const args = tmuxArguments(socket, [[inside ? "switch-client" : "attach-session", "-t", pane]]);
  return (
    spawnSync(tmuxPath(), args, { stdio: "inherit", env: inside ? process.env : childEnvironment() })
      .status ?? 1
  );
}
