import { AppError } from "../../shared/errors.ts";
import { findBrokenModule, rebuild, rebuildCommand } from "../platform/native-modules.ts";
import { findProgram } from "../platform/programs.ts";
import { tmuxPath } from "../tmux/tmux.ts";

/** Throws for the first thing that the server needs and this machine lacks. */
export function checkRequirements({ repair = false } = {}): void {
  tmuxPath();
  if (!findProgram("curl")) throw new AppError("curl_missing");
  const broken = findBrokenModule();
  if (!broken) return;
  // A process that has tried the wrong binary cannot be trusted to load the right one.
  const next =
    repair && rebuild(broken)
      ? "It has been rebuilt, and the service starts again."
      : `Run \`${rebuildCommand(broken)}\` in ${broken.folder}.`;
  throw new AppError("native_module", `${broken.problem} ${next}`);
}
