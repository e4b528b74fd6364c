import { TESTED_WITH } from "../../../platform/package.ts";
import { childEnvironment, findUserProgram } from "../../../platform/programs.ts";
import { run } from "../../../platform/run.ts";

/** The release that the tests run against. */
export const TESTED_VERSION: string = TESTED_WITH["@anthropic-ai/claude-code"];

// It answers at once, except on a first run after an update, which macOS scans.
const VERSION_TIMEOUT_MS = 20_000;

/** The version of the user's Claude Code, such as "2.1.358", or undefined if it does not say. */
export async function claudeVersion([name = "claude", ...args]: string[]): Promise<string | undefined> {
  const program = await findUserProgram(name);
  if (!program) return undefined;
  const options = { env: childEnvironment(), timeoutMs: VERSION_TIMEOUT_MS };
  const output = await run(program, [...args, "--version"], options).catch(() => "");
  return /(\d+\.\d+\.\d+)\S* \(Claude Code\)/.exec(output)?.[1];
}

/** Whether the person has Claude Code, or has named a command for it, which may or may not run. */
export async function hasClaude([name = "claude"]: string[]): Promise<boolean> {
  return name !== "claude" || Boolean(await findUserProgram(name));
}
