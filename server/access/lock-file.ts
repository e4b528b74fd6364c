import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// A file, so that a lock can be set while the server is down, and outlives a damaged database.
const NAME = "locked";

export function hasLockFile(home: string): boolean {
  return existsSync(join(home, NAME));
}

export function setLockFile(home: string, locked: boolean): void {
  if (locked) writeFileSync(join(home, NAME), "");
  else rmSync(join(home, NAME), { force: true });
}
