import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../../support/sandbox.ts";

/** Where the real CLI keeps the transcript that a page of a conversation names. */
export function transcriptPath({ claudeDir }: Sandbox, name: string): string {
  const projects = join(claudeDir, "projects");
  return join(projects, readdirSync(projects)[0], name);
}
