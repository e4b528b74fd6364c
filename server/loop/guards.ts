import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Baton } from "../../shared/loop/baton.ts";
import { STALE_LOCK_MS } from "../../shared/loop/limits.ts";
import { listProcesses } from "../platform/processes.ts";
import type { LoopConfig } from "./config.ts";
import { currentBranch, gitLines } from "./git.ts";

/** Why a run may not start: something that passes by itself, or something that needs a person. */
type Obstacle = { wait: string; pid?: number } | { blocked: string };

/**
 * Whether a command line runs that program or script. Only words before the first flag count, as a Mac's
 * paths have spaces.
 */
export function runsProgram(command: string, name: string): boolean {
  const [start = ""] = command.toLowerCase().split(" -", 1);
  return `/${start} `.includes(`/${name.toLowerCase()} `);
}

async function busyProgram(names: string[]): Promise<Obstacle | undefined> {
  if (!names.length) return undefined;
  for (const { pid, command } of (await listProcesses()).values()) {
    const name = names.find((one) => runsProgram(command, one));
    if (name) return { wait: `Waiting for ${name} to end.`, pid };
  }
  return undefined;
}

async function lockObstacle(repo: string): Promise<Obstacle | undefined> {
  for (const path of await gitLines(
    repo,
    "rev-parse",
    "--git-path",
    "index.lock",
    "--git-path",
    "HEAD.lock",
  )) {
    const lock = statSync(resolve(repo, path), { throwIfNoEntry: false });
    if (!lock) continue;
    if (Math.abs(Date.now() - lock.mtimeMs) < STALE_LOCK_MS)
      return { wait: `Waiting for git to release ${path}.` };
    return { blocked: `${path} was left behind. If no git command is running, delete it.` };
  }
  return undefined;
}

export async function findObstacle(
  repo: string,
  baton: Baton,
  config: LoopConfig,
): Promise<Obstacle | undefined> {
  const [busy, lock, branch] = await Promise.all([
    busyProgram(config.waitFor),
    lockObstacle(repo),
    currentBranch(repo),
  ]);
  if (busy) return busy;
  const wanted = config.branch ?? baton.branch;
  if (lock || !wanted || branch === wanted) return lock;
  return {
    blocked: `The repo is on ${branch ?? "a detached HEAD"}, and the loop works on ${wanted}. Switch back.`,
  };
}
