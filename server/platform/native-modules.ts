import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { packagePath } from "./package.ts";

const require = createRequire(import.meta.url);

const OLD_NODE = "it needs Node 22.14 or later";

/**
 * From Node 22, npm picks the better-sqlite3 that carries its binaries. They need Node-API 10, and
 * crash an earlier Node 22 with no message.
 */
function checkNodeApi(): void {
  const { version } = require("better-sqlite3/package.json");
  if (Number.parseInt(version, 10) >= 13 && Number(process.versions.napi) < 10) throw new Error(OLD_NODE);
}

const LOADERS: Record<string, () => unknown> = {
  "better-sqlite3"() {
    checkNodeApi();
    // It loads its binary only when a database is opened.
    new (require("better-sqlite3"))(":memory:").close();
  },
  "node-pty": () => require("node-pty"),
};

export interface BrokenModule {
  name: string;
  problem: string;
  /** False when only a later Node helps. */
  rebuildHelps: boolean;
  /** Where `npm rebuild` finds it. */
  folder: string;
}

function causeOf({ message }: Error): string {
  if (message === OLD_NODE) return message;
  if (message.includes("NODE_MODULE_VERSION")) return "it was built for another Node";
  if (/bindings file|Failed to load native/.test(message)) return "its install script has not run";
  return message.includes("Cannot find module") ? "it is missing" : "its binary does not fit this machine";
}

/** npm puts a dependency in the package, or beside it. */
function folderHolding(name: string): string {
  try {
    return join(require.resolve(`${name}/package.json`), "..", "..", "..");
  } catch {
    return packagePath();
  }
}

export function findBrokenModule(): BrokenModule | undefined {
  for (const [name, load] of Object.entries(LOADERS)) {
    try {
      load();
    } catch (error) {
      const problem = `The native module ${name} does not load on Node ${process.versions.node}: ${causeOf(error as Error)}.`;
      return {
        name,
        problem,
        rebuildHelps: (error as Error).message !== OLD_NODE,
        folder: folderHolding(name),
      };
    }
  }
  return undefined;
}

const rebuildArguments = (name: string): string[] => ["rebuild", name, "--ignore-scripts=false"];

export const rebuildCommand = ({ name }: BrokenModule): string => `npm ${rebuildArguments(name).join(" ")}`;

/** For the service, which has nobody to do it after a Node upgrade. */
export function rebuild({ name, folder }: BrokenModule): boolean {
  return spawnSync("npm", rebuildArguments(name), { cwd: folder, stdio: "inherit" }).status === 0;
}
