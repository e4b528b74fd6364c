import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { type Rewrites, rewriteLine } from "../loop/task-scripts.ts";
import { claudeCommands } from "./agents.ts";

/** The hook that gets each of an implementer's shell commands. */
export async function rewrite(file: string): Promise<void> {
  const { rewriteCommand } = await claudeCommands.rewriteHook();
  const rewrites: Rewrites = JSON.parse(readFileSync(file, "utf8"));
  console.log(rewriteCommand(await text(process.stdin), (line) => rewriteLine(line, rewrites)));
}
