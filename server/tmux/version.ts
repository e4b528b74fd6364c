import { execFileSync } from "node:child_process";
import { childEnvironment } from "../platform/programs.ts";
import { tmuxPath } from "./tmux.ts";

/** On 3.2a, a viewer's helper session shrinks the user's window. */
export const OLDEST_TMUX = "3.3";

export const NEWEST_TESTED_TMUX = "3.7c";

const ANSWERS_WITHIN_MS = 5000;

/** Where a version such as "3.7c" stands. */
export function supportFor(version: string): "too-old" | "tested" | "newer" {
  const compare = (other: string): number => version.localeCompare(other, "en", { numeric: true });
  if (compare(OLDEST_TMUX) < 0) return "too-old";
  return compare(NEWEST_TESTED_TMUX) > 0 ? "newer" : "tested";
}

/** Undefined for a build that calls itself only "master". */
export function tmuxVersion(): string | undefined {
  const options = { env: childEnvironment(), encoding: "utf8", timeout: ANSWERS_WITHIN_MS } as const;
  return /\d+\.\d+[a-z]?/.exec(execFileSync(tmuxPath(), ["-V"], options))?.[0];
}
