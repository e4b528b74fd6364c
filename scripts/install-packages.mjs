// Runs `npm ci` unless node_modules already is what it would make.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

process.chdir(join(import.meta.dirname, ".."));

// npm's own record of what it installed, written last.
const INSTALLED = "node_modules/.package-lock.json";

const packagesIn = (lockfile) => JSON.parse(readFileSync(lockfile, "utf8")).packages;

function matchesLockfile() {
  const { "": _project, ...locked } = packagesIn("package-lock.json");
  const installed = packagesIn(INSTALLED);
  const isAsLocked = ([path, { version }]) => locked[path]?.version === version && existsSync(path);
  // Optional ones are other platforms' binaries.
  const isThere = ([path, { optional }]) => optional || path in installed;
  return Object.entries(installed).every(isAsLocked) && Object.entries(locked).every(isThere);
}

/** better-sqlite3 is tied to the Node major that built it. The wrong one can crash, so a child tries it. */
function fitsThisNode() {
  return spawnSync(process.execPath, ["-e", 'new (require("better-sqlite3"))(":memory:")']).status === 0;
}

function reasonToInstall() {
  if (!existsSync(INSTALLED)) return "they are not installed";
  if (!matchesLockfile()) return "they differ from package-lock.json";
  if (!fitsThisNode()) return `they were not built for Node ${process.versions.node}`;
  return undefined;
}

const reason = reasonToInstall();
if (reason) {
  console.log(`Installing packages, because ${reason}. Compiling SQLite can take a few minutes.`);
  const { status } = spawnSync("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"], {
    stdio: "inherit",
  });
  process.exitCode = status ?? 1;
}
