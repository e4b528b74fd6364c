import { PROCESS_POLL_MS, PROCESS_RECHECK_MS } from "../../shared/loop/limits.ts";
import { isAlive } from "../platform/processes.ts";

/** Calls back when a process that is not our child may have ended, and runs no `ps` to learn that. */
export function watchProcess(pid: number, lookAgain: () => void): NodeJS.Timeout {
  let lookedAt = Date.now();
  return setInterval(() => {
    if (isAlive(pid) && Date.now() - lookedAt < PROCESS_RECHECK_MS) return;
    lookedAt = Date.now();
    lookAgain();
  }, PROCESS_POLL_MS);
}
