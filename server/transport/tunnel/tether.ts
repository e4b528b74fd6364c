import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Launch } from "./connector.ts";

// `read` returns when the pipe from the server closes, which the kernel sees to even after kill -9.
const WATCHDOG = 'read -r _; kill -s TERM -- "-$1" && sleep 2 && kill -s KILL -- "-$1"';

export interface Tethered {
  /** Resolves with how it ended. */
  ended: Promise<string>;
  stop(): void;
}

/** Starts a program that cannot outlive the server: a tunnel left open would expose whatever takes the port. */
export function startTethered(
  { file, args, env }: Omit<Launch, "address">,
  onLine: (line: string) => void,
): Tethered {
  // Each in its own process group, out of reach of a Ctrl-C that is meant for the server.
  const child = spawn(file, args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const ended = new Promise<string>((resolve) => {
    child.on("error", ({ message }) => resolve(message));
    child.on("close", (status, signal) => resolve(signal ?? `exit status ${status}`));
  });
  if (child.pid === undefined) return { ended, stop: () => {} };

  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on("line", onLine);
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "pocketdeck-tether", String(child.pid)], {
    env,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watchdog.on("error", () => child.kill("SIGKILL"));
  child.on("close", () => watchdog.kill("SIGKILL"));
  return { ended, stop: () => watchdog.stdin.destroy() };
}
