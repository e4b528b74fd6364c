import { spawn } from "node:child_process";
import { AppError } from "../../../shared/errors.ts";
import type { Side } from "../../../shared/machines/contract.ts";
import { farCommand } from "../../../shared/machines/far-command.ts";
import { REACH_WITHIN_MS } from "../../../shared/machines/limits.ts";
import { childEnvironment, findProgram } from "../../platform/programs.ts";
import { sshFault } from "./faults.ts";
import { unframe } from "./frames.ts";
import { Wire } from "./wire.ts";

/** These win over the user's config. Host checking and keys are left to it. */
const OPTIONS = [
  "BatchMode=yes",
  "ForwardAgent=no",
  "ForwardX11=no",
  "ClearAllForwardings=yes",
  "Tunnel=no",
  "PermitLocalCommand=no",
  "RemoteCommand=none",
  // A shared connection may be dead after a sleep, forward the agent, or have logged in with another key.
  "ControlPath=none",
  `ConnectTimeout=${REACH_WITHIN_MS / 1000}`,
  // Sends nothing while the link's heartbeat flows. It ends an ssh whose server was killed while cut off.
  "ServerAliveInterval=15",
];

const KEPT_OUTPUT_CHARACTERS = 16_000;

/** How long an ssh that has closed its output gets to say why. */
const LAST_WORDS_MS = 2000;

export interface Ssh {
  /** Destroying it ends ssh. */
  wire: Wire;
  /** For when the wire has ended too early. */
  fault(): Promise<AppError>;
}

/** Runs the user's ssh, and asks `host` to take this end as `side`. */
export function runSsh(host: string, side: Side): Ssh {
  const ssh = findProgram("ssh");
  if (!ssh) throw new AppError("ssh_missing");
  // -k keeps Kerberos tickets here. Only -v tells a locked key from a refused one.
  const args = [
    "-T",
    "-k",
    "-v",
    ...OPTIONS.flatMap((option) => ["-o", option]),
    "--",
    host,
    farCommand(side),
  ];
  // A jump host's ssh is not in batch mode. With no terminal and no dialog, it cannot ask either.
  const env = { ...childEnvironment(), SSH_ASKPASS_REQUIRE: "never" };
  const child = spawn(ssh, args, { env, detached: true });
  let printed = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    printed = (printed + text).slice(-KEPT_OUTPUT_CHARACTERS);
  });
  child.on("error", ({ message }) => {
    printed = message;
  });
  const ended = new Promise<number | null>((resolve) => child.on("close", resolve));

  function kill(): void {
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // It has ended, and so has any proxy command of its.
    }
  }
  const framed = unframe().on("error", ({ message }) => {
    printed = message;
    kill();
  });
  const wire = new Wire(child.stdout.on("error", kill).pipe(framed), child.stdin).on("close", () => {
    if (!wire.readableEnded) return kill();
    const timer = setTimeout(kill, LAST_WORDS_MS);
    void ended.then(() => clearTimeout(timer));
  });
  return { wire, fault: async () => sshFault(host, await ended, printed) };
}
