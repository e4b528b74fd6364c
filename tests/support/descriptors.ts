import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";

/** How many files, sockets and pipes a process has open. */
export function countDescriptors(pid: number): number {
  if (process.platform === "linux") return readdirSync(`/proc/${pid}/fd`).length;
  const files = execFileSync("lsof", ["-nP", "-p", String(pid), "-F", "f"], { encoding: "utf8" });
  return files.match(/^f\d/gm)?.length ?? 0;
}
