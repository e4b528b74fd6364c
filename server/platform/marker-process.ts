// Node cannot ask a Unix socket who is calling, and a caller could name any pid. So a command keeps a
// small child alive while it calls, which shows the hash of the call's secret in the process table.
import { type ChildProcessByStdio, spawn } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import type { Readable, Writable } from "node:stream";
import type { Process, ProcessTable } from "./processes.ts";

export const MARKER_HEADER = "pocketdeck-marker";

const SHELL = "/bin/sh";

function argumentsFor(secret: string): string[] {
  return ["-c", "echo; read _", `${MARKER_HEADER}-${createHash("sha256").update(secret).digest("hex")}`];
}

/** Starts a marker, which stays in the process table until this process exits or closes its input. */
export function startMarker(secret: string): ChildProcessByStdio<Writable, Readable, null> {
  return spawn(SHELL, argumentsFor(secret), { stdio: ["pipe", "pipe", "ignore"] }).on("error", () => {});
}

/** A server keeps a marker of this, by which it is found even when its data folder is gone. */
export function serverMarker(home: string): string {
  return `serving ${home}`;
}

/** If no child can be started, the call is made all the same, and the server judges it. */
export async function withMarker<T>(call: (secret: string) => Promise<T>): Promise<T> {
  const secret = randomUUID();
  const child = startMarker(secret);
  await new Promise((resolve) => child.on("error", resolve).on("exit", resolve).stdout.on("data", resolve));
  try {
    return await call(secret);
  } finally {
    child.stdin.destroy();
  }
}

export function findMarker(table: ProcessTable, secret: string): Process | undefined {
  const wanted = [SHELL, ...argumentsFor(secret)].join(" ");
  return [...table.values()].find(({ command }) => command === wanted);
}
