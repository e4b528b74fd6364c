import { AppError, ERRORS, type ErrorCode } from "../../../shared/errors.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { VERSION } from "../../platform/package.ts";
import type { Refusal } from "./handshake.ts";

const QUOTED_CHARACTERS = 200;
const COMMAND_NOT_FOUND = 127;

/** What passes by itself. Any other fault waits for a person. */
export const PASSING: string[] = [
  "machine_silent",
  "machine_hung_up",
  "machine_stopped",
  "ssh_failed",
] satisfies ErrorCode[];

/** The catalogue's message, with the host filled in. */
export function faultAt(host: string, code: ErrorCode, detail?: string): AppError {
  const message = ERRORS[code].message.replaceAll("HOST", host);
  return new AppError(code, detail ? `${message} (${oneLine(detail, QUOTED_CHARACTERS)})` : message);
}

export function versionFault(theirs: string): AppError {
  return faultAt("", "machine_version", `${VERSION} here, ${theirs} there`);
}

export function ringFault(fact: string, fix: string): AppError {
  return new AppError("machine_ring", `${fact} ${ERRORS.machine_ring.message} ${fix}`);
}

export function refusalFault(host: string, { refused, name = "another" }: Refusal): AppError {
  const faults: Record<Refusal["refused"], AppError> = {
    stopped: new AppError("machine_stopped"),
    frozen: new AppError("machine_silent"),
    version: new AppError("machine_version"),
    forgotten: new AppError("machine_forgotten"),
    has_home: ringFault(
      `${host} has a home, ${name}.`,
      `To free it, run \`pocketdeck machine remove ${name}\` there.`,
    ),
    is_home: ringFault(`${host} is a home.`, "Join it instead, or remove its machines first."),
    name_taken: new AppError("machine_name_taken"),
    other_name: new AppError("machine_wrong_key"),
    full: new AppError("too_many_machines"),
  };
  return faults[refused];
}

/** The lines of `ssh -v` that say nothing of a failure. */
const CHATTER =
  /^(debug\d|OpenSSH_|Authenticated to|Transferred:|Bytes per second|Warning: Permanently|\s*$)/;

/** Why ssh ended before the link began, from its exit status and what `ssh -v` printed. */
export function sshFault(host: string, status: number | null, printed: string): AppError {
  const lines = printed.split(/\r?\n/).filter((line) => !CHATTER.test(line));
  const said = lines.join("\n");
  if (status === COMMAND_NOT_FOUND) return faultAt(host, "machine_not_installed", lines.at(-1));
  if (/unknown command '(machine|accept-)/.test(said)) return versionFault("an older one");
  if (status !== 255 && status !== null) {
    const detail = oneLine(lines.at(-1) ?? `exit status ${status}`, QUOTED_CHARACTERS);
    const fix = `Check that \`ssh ${host} pocketdeck --version\` works.`;
    return new AppError(
      "ssh_failed",
      `ssh logged in, but pocketdeck did not start there (${detail}). ${fix}`,
    );
  }
  if (/IDENTIFICATION HAS CHANGED|REVOKED HOST KEY/.test(said)) return faultAt(host, "ssh_host_changed");
  if (said.includes("Host key verification failed")) return faultAt(host, "ssh_host_unknown");
  if (!/Permission denied \(|Too many authentication failures/.test(said))
    return faultAt(host, "ssh_failed", lines.at(-1));
  // In batch mode ssh skips a locked key in silence, after the host has said that it would take it.
  const lastLogin = printed.split(/Authenticated to|Authentication succeeded/).at(-1) ?? "";
  return faultAt(host, lastLogin.includes("Server accepts key") ? "ssh_key_locked" : "ssh_refused");
}
