import { AppError } from "../../shared/errors.ts";
import { findBrokenModule, rebuild, rebuildCommand } from "../platform/native-modules.ts";
import { findProgram } from "../platform/programs.ts";
import { OLDEST_TMUX, supportFor, tmuxVersion } from "../tmux/version.ts";

/** Throws for the first thing that the server needs and this machine lacks. */
export function checkRequirements({ repair = false } = {}): void {
  const tmux = tmuxVersion();
  if (tmux && supportFor(tmux) === "too-old")
    throw new AppError("tmux_too_old", `tmux ${tmux} is too old. Install ${OLDEST_TMUX} or later.`);
  if (!findProgram("curl")) throw new AppError("curl_missing");
  const broken = findBrokenModule();
  if (!broken) return;
  if (!broken.rebuildHelps) throw new AppError("native_module", broken.problem);
  // A process that has tried the wrong binary cannot be trusted to load the right one.
  const next =
    repair && rebuild(broken)
      ? "It has been rebuilt, and the service starts again."
      : `Run \`${rebuildCommand(broken)}\` in ${broken.folder}.`;
  throw new AppError("native_module", `${broken.problem} ${next}`);
}
