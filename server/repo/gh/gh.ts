import { homedir } from "node:os";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { withoutCredentials } from "../../../shared/repo/github.ts";
import { READ_TIMEOUT_MS } from "../../../shared/repo/limits.ts";
import { findProgram } from "../../platform/programs.ts";
import { type RunOptions, run } from "../../platform/run.ts";
import { gitEnvironment } from "../git/spawn.ts";

export interface GhProblem {
  kind: "gh-missing" | "logged-out" | "failed";
  message: string;
}

const MISSING: GhProblem = {
  kind: "gh-missing",
  message: "GitHub's gh is not installed. Run `brew install gh`, then `gh auth login`.",
};
const LOGGED_OUT: GhProblem = { kind: "logged-out", message: "gh is not logged in. Run `gh auth login`." };
const EXIT_LOGGED_OUT = 4;

const PLAIN = {
  GH_PROMPT_DISABLED: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
  NO_COLOR: "1",
  CLICOLOR_FORCE: "0",
  GH_FORCE_TTY: "",
};

/** What gh printed, or why it did not. */
export async function gh(args: string[], options: RunOptions): Promise<string | GhProblem> {
  const program = findProgram("gh");
  if (!program) return MISSING;
  const env = { ...gitEnvironment(), ...PLAIN };
  return run(program, args, { timeoutMs: READ_TIMEOUT_MS, ...options, env }).catch(
    ({ code, killed, stderr }: { code?: number; killed?: boolean; stderr: string }): GhProblem => {
      // A token that has expired gives exit 1, with the same advice.
      if (code === EXIT_LOGGED_OUT || stderr.includes("gh auth login")) return LOGGED_OUT;
      const why = killed ? "GitHub did not answer in time." : oneLine(withoutCredentials(stderr), 500);
      return { kind: "failed", message: `gh failed: ${why}` };
    },
  );
}

/** Whether gh can be used, with a sentence for a person. It asks GitHub, so it takes a moment. */
export async function ghState(): Promise<GhProblem | { kind: "ready"; message: string }> {
  const reply = await gh(["auth", "status", "--hostname", "github.com"], { cwd: homedir() });
  return typeof reply === "string" ? { kind: "ready", message: "gh is logged in to github.com." } : reply;
}
