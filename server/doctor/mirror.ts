import { ERRORS, type ErrorCode } from "../../shared/errors.ts";
import type { MirrorStatus } from "../../shared/todos/contract.ts";
import { type Finding, note, ok, warning } from "./check.ts";

export function checkMirror({ kind, state, problem }: MirrorStatus): Finding {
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
  if (state === "behind") {
    const hint = kind === "reminders" ? " If this lasts, macOS may be asking for permission on the Mac." : "";
    return note(`The latest todos are not mirrored yet.${hint}`);
  }
  return state === "dry-run" ? note("This is a dry run: nothing is written.") : ok("Todos are mirrored.");
}
