import { createHash } from "node:crypto";
import { readFileSync, unwatchFile, watchFile } from "node:fs";
import { packagePath } from "../platform/package.ts";
import type { Core } from "../transport/core.ts";

const LOOK_EVERY_MS = 2000;

const BUILD_FILES = [packagePath("dist", "up.js"), packagePath("dist", "web", "index.html")];

const RESTART_DUE = "Another build of pocketdeck has been installed. Restart the server to use it.";

/**
 * Undefined while a file is missing, as in the middle of an installation. It reads at once, or an installation
 * that begins just after the start would be taken for the running build.
 */
function installedBuild(): string | undefined {
  const hash = createHash("sha256");
  try {
    for (const path of BUILD_FILES) hash.update(readFileSync(path));
    return hash.digest("hex");
  } catch {
    return undefined;
  }
}

/** Tells the terminal and the pages once another build is installed. Returns whether one is. */
export function watchForNewBuild({ link, log, onStop }: Core): () => boolean {
  const running = installedBuild();
  let due = false;
  link.provide("restartDue", () => (due ? [{ id: "build" }] : []));

  function compare(): void {
    const installed = installedBuild();
    if (!installed || due === (installed !== running)) return;
    due = !due;
    if (!due) {
      link.remove("restartDue", "build");
      return;
    }
    link.put("restartDue", { id: "build" });
    log.warn(RESTART_DUE);
    console.log(RESTART_DUE);
  }
  for (const path of BUILD_FILES) {
    watchFile(path, { interval: LOOK_EVERY_MS }, compare);
    onStop(() => unwatchFile(path, compare));
  }
  return () => due;
}
