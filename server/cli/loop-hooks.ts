// What an agent runs around the calls of a role.
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Act, Folders } from "../../shared/inbox/rules/act.ts";
import { type Rewrites, rewriteLine } from "../loop/task-scripts.ts";
import { dataFolder } from "../platform/home.ts";
import { claudeCommands, codexCommands } from "./agents.ts";

/** Gets each of an implementer's shell commands. */
export async function rewrite(file: string): Promise<void> {
  const { rewriteCommand } = await claudeCommands.rewriteHook();
  const rewrites: Rewrites = JSON.parse(await readFile(file, "utf8"));
  console.log(rewriteCommand(await text(process.stdin), (line) => rewriteLine(line, rewrites)));
}

/** A role works on while the server is away. Its calls are then counted as unchecked, as the hook script's are. */
async function askRules(acts: Act[], folders: Folders): Promise<string | null> {
  const { callServer } = await import("./client.ts");
  try {
    return (await callServer("POST /local/loop-calls", { body: { acts, folders } })).refusal;
  } catch (error) {
    if (!["server_down", "server_silent"].includes((error as { code: string }).code)) throw error;
    await appendFile(join(dataFolder(), "spool", "unanswered"), ".").catch(() => {});
    return null;
  }
}

export async function checkCall(policyFile: string): Promise<void> {
  const { answerHook } = await codexCommands.roleHook();
  process.stdout.write(await answerHook(policyFile, await text(process.stdin), askRules));
}
