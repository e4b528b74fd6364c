import { createRequire } from "node:module";
import { AppError } from "../../shared/errors.ts";
import { packagePath } from "../core/package.ts";
import { findProgram } from "../core/programs.ts";
import { tmuxPath } from "../tmux/tmux.ts";

const require = createRequire(import.meta.url);

const NATIVE_MODULES: Record<string, () => unknown> = {
  // It loads its binary only when a database is opened.
  "better-sqlite3": () => new (require("better-sqlite3"))(":memory:").close(),
  "node-pty": () => require("node-pty"),
};

/** Throws for the first thing that the server needs and this machine lacks. */
export function checkRequirements(): void {
  tmuxPath();
  if (!findProgram("curl")) throw new AppError("curl_missing");
  for (const [name, load] of Object.entries(NATIVE_MODULES)) {
    try {
      load();
    } catch {
      const problem = `The native module ${name} does not load on Node ${process.versions.node}.`;
      const fix = `Run \`npm rebuild ${name}\` in ${packagePath()}, with install scripts allowed.`;
      throw new AppError("internal", `${problem} ${fix}`);
    }
  }
}
