import { statSync } from "node:fs";
import { join } from "node:path";
import type { Core } from "../transport/core.ts";

const LOOK_EVERY_MS = 500;

/** Held open by the server. Without them it saves nothing, and a second server could start beside it. */
const VITAL_FILES = ["server.lock", "pocketdeck.db", "pocketdeck.db-wal"];

function inodeOf(path: string): number | undefined {
  try {
    return statSync(path).ino;
  } catch {
    return undefined;
  }
}

/** Calls back once, with its path, when a file that the server depends on is deleted, moved or replaced. */
export function onDataLost(core: Core, react: (path: string) => void): void {
  const files = VITAL_FILES.map((name) => join(core.home, name)).map((path) => ({
    path,
    inode: inodeOf(path),
  }));
  const timer = setInterval(() => {
    const lost = files.find(({ path, inode }) => inodeOf(path) !== inode);
    if (!lost) return;
    clearInterval(timer);
    react(lost.path);
  }, LOOK_EVERY_MS);
  core.onStop(() => clearInterval(timer));
}
