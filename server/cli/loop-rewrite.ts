import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { rewriteCommand } from "../agents/claude/headless/arguments.ts";
import { type Rewrites, rewriteLine } from "../loop/task-scripts.ts";

/** The hook that gets each of an implementer's shell commands. */
export async function rewrite(file: string): Promise<void> {
  const rewrites: Rewrites = JSON.parse(readFileSync(file, "utf8"));
  console.log(rewriteCommand(await text(process.stdin), (line) => rewriteLine(line, rewrites)));
}
