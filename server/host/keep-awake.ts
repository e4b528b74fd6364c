import { type ChildProcess, spawn } from "node:child_process";
import { AWAKE_AFTER_WORK_S, AWAKE_REVIEW_MS } from "../../shared/host/limits.ts";
import { REPLY_AWAKE_MS } from "../../shared/inbox/limits.ts";
import type { Inbox } from "../inbox/inbox.ts";
import { isAlive } from "../platform/processes.ts";
import { findProgram } from "../platform/programs.ts";
import type { SessionParts } from "../sessions/index.ts";
import type { Core } from "../transport/core.ts";

/** Looks beyond the sessions, since neither a loop's run nor its gate belongs to one. */
function isBusy({ sessions, reconciler }: SessionParts, inbox: Inbox): boolean {
  return (
    sessions.list().some(({ state }) => state === "working" || state === "waiting") ||
    [...reconciler.reports.values()].some(({ headless, pid }) => headless && isAlive(pid)) ||
    inbox.pending().some(({ kind, createdAt }) => kind !== "reply" || Date.now() - createdAt < REPLY_AWAKE_MS)
  );
}

/** Holds off a Mac's idle sleep while anything works or waits. A closed lid still wins. */
export function keepAwake(core: Core, sessionParts: SessionParts, inbox: Inbox): void {
  const file = core.config.keepAwake && findProgram("caffeinate");
  if (!file) return;
  let child: ChildProcess | undefined;
  let wasBusy = false;

  const timer = setInterval(() => {
    const busy = isBusy(sessionParts, inbox);
    if (busy === wasBusy) return;
    wasBusy = busy;
    const until = busy ? ["-w", String(process.pid)] : ["-t", String(AWAKE_AFTER_WORK_S)];
    const previous = child;
    child = spawn(file, ["-i", ...until], { stdio: "ignore" });
    child.on("error", (err) => core.log.warn({ err }, "caffeinate did not start"));
    previous?.kill();
  }, AWAKE_REVIEW_MS);
  core.onStop(() => {
    clearInterval(timer);
    child?.kill();
  });
}
