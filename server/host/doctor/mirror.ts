import { setTimeout as sleep } from "node:timers/promises";
import { ERRORS, type ErrorCode } from "../../../shared/errors.ts";
import { LINK_TRY_MS } from "../../../shared/host/limits.ts";
import type { MirrorStatus } from "../../../shared/todos/contract.ts";
import { type Finding, note, ok, warning } from "../../platform/checks.ts";

export async function checkMirror(attempt: Promise<MirrorStatus>): Promise<Finding> {
  const status = await Promise.race([attempt, sleep(LINK_TRY_MS, undefined, { ref: false })]);
  if (!status) {
    return warning(
      `The mirror has not answered within ${LINK_TRY_MS / 1000} s.`,
      "See whether macOS asks for permission on the Mac, or whether the CalDAV server hangs.",
    );
  }
  const { kind, state, problem } = status;
  if (kind === "off") return note("Todos are not mirrored.");
  if (problem) {
    // The catalogue's wording, since the mirror's own may name a server or a list.
    const code = problem.code as ErrorCode;
    const fix =
      code === "mirror_failed"
        ? "See the cause on the app's Todos page, and retry there."
        : ERRORS[code].message;
    return warning(
      "Todos do not reach Reminders.",
      fix,
      problem.message === fix ? undefined : problem.message,
    );
  }
  if (state === "unused")
    return note("No todo has needed mirroring yet. To try the mirror, choose Sync now under Todos.");
  return state === "dry-run" ? note("This is a dry run: nothing is written.") : ok("Todos are mirrored.");
}
