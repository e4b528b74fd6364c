import { join } from "node:path";
import { MAX_TURN_FILES } from "../../../shared/inbox/limits.ts";
import type { TurnChanges } from "../../../shared/inbox/reply.ts";
import type { Changes, FileStatus } from "../../../shared/repo/model.ts";
import { ProjectFiles } from "../../platform/project-files.ts";
import { Git, records } from "../../repo/git/git.ts";
import { findPlace, type Place } from "../../repo/git/place.ts";
import { readChanges } from "../../repo/git/status.ts";

export interface TurnStart {
  place: Place;
  at: number;
  changes: Changes;
}

const BY_LETTER: Record<string, FileStatus> = { A: "added", D: "deleted" };

/** Undefined outside a repository. */
export async function noteTurnStart(folder: string): Promise<TurnStart | undefined> {
  const at = Date.now();
  const place = await findPlace(folder);
  return place && { place, at, changes: await readChanges(await Git.open(place)) };
}

async function readCommitted(git: Git, from: string | null, to: string | null) {
  const files = new Map<string, FileStatus>();
  if (!to || from === to) return { files, commits: 0 };
  const base = from ?? (await git.value("hash-object", "-t", "tree", "/dev/null"));
  const fields = records(await git.read(["diff-tree", "-r", "-z", "--name-status", `${base}`, to]));
  for (let at = 0; at + 1 < fields.length; at += 2)
    files.set(fields[at + 1] as string, BY_LETTER[fields[at] as string] ?? "modified");
  return { files, commits: Number(await git.value("rev-list", "--count", from ? `${from}..${to}` : to)) };
}

/** Files that were already changed before the turn, and have not been touched since, are left out. */
export async function readTurnChanges({ place, at, changes: before }: TurnStart): Promise<TurnChanges> {
  const git = await Git.open(place);
  const after = await readChanges(git);
  const { files, commits } = await readCommitted(git, before.head, after.head);
  const earlier = new Map(before.files.map((file) => [file.path, file]));
  const disk = new ProjectFiles(place.root);
  // A quick agent can write a file before the first status has been read.
  const isWrittenSince = async (path: string): Promise<boolean> =>
    ((await disk.lstat(join(place.root, path)))?.ctimeMs ?? 0) > at;

  for (const { path, status, version } of after.files) {
    if (earlier.get(path)?.version !== version || (await isWrittenSince(path))) files.set(path, status);
    earlier.delete(path);
  }
  // What is no longer listed, and was not committed, has been put back or removed.
  for (const { path, status } of after.cut ? [] : earlier.values()) {
    if (!files.has(path))
      files.set(path, status === "untracked" || status === "added" ? "deleted" : "modified");
  }
  const all = [...files]
    .map(([path, status]) => ({ path, status }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  return { files: all.slice(0, MAX_TURN_FILES), more: Math.max(0, all.length - MAX_TURN_FILES), commits };
}
