import { type ChildProcess, spawn } from "node:child_process";
import { AWAKE_AFTER_WORK_S } from "../../shared/upkeep/limits.ts";
import type { Core } from "../core/core.ts";
import { findProgram } from "../core/programs.ts";
import type { Sessions } from "../sessions/sessions.ts";

/** Holds off a Mac's idle sleep while a session works or waits. A closed lid still wins. */
export function keepAwake(core: Core, sessions: Sessions): void {
  const file = core.config.keepAwake && findProgram("caffeinate");
  if (!file) return;
  let child: ChildProcess | undefined;
  let wasBusy = false;

  const review = (): void => {
    const busy = sessions.list().some(({ state }) => state === "working" || state === "waiting");
    if (busy === wasBusy) return;
    wasBusy = busy;
    const until = busy ? ["-w", String(process.pid)] : ["-t", String(AWAKE_AFTER_WORK_S)];
    const previous = child;
    child = spawn(file, ["-i", ...until], { stdio: "ignore" });
    child.on("error", (err) => core.log.warn({ err }, "caffeinate did not start"));
    previous?.kill();
  };
  sessions.on("changed", review).on("unlisted", review);
  review();
  core.onStop(() => {
    sessions.off("changed", review).off("unlisted", review);
    child?.kill();
  });
}
