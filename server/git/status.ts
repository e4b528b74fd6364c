import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { MAX_LISTED_FILES } from "../../shared/repo/limits.ts";
import type { Changes, FileStatus, WorkingFile } from "../../shared/repo/model.ts";
import { type Git, records } from "./git.ts";
import { operationIn } from "./place.ts";

// To see whether a submodule is dirty, git would run inside it, under that one's config.
const STATUS =
  "status --porcelain=v2 -z --branch --ahead-behind --find-renames --untracked-files=all --ignore-submodules=dirty";

/** By a record's first letter: how many fields come before its path. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, "2": 9, u: 10, "?": 1 };

function statusOf(kind: string, letters: string): FileStatus {
  if (kind === "?") return "untracked";
  if (kind === "u") return "conflicted";
  if (letters.includes("D")) return "deleted";
  if (letters.includes("R")) return "renamed";
  return letters.includes("A") ? "added" : "modified";
}

function parseFile(record: string, from: string | undefined): WorkingFile {
  const kind = record.charAt(0);
  const fields = record.split(" ");
  const path = fields.splice(FIELDS_BEFORE_PATH[kind] ?? 0).join(" ");
  const [, letters = ".?", submodule = "N", , , , blobInHead = ""] = fields;
  return {
    path,
    status: statusOf(kind, letters),
    from,
    submodule: submodule.startsWith("S"),
    staged: letters.charAt(0) !== ".",
    unstaged: letters.charAt(1) !== ".",
    version: blobInHead.slice(0, 12),
  };
}

function parseStatus(all: string[]): { headers: Map<string, string>; files: WorkingFile[] } {
  const headers = new Map<string, string>();
  const files = new Map<string, WorkingFile>();
  for (let at = 0; at < all.length && files.size <= MAX_LISTED_FILES; at++) {
    const record = all[at] as string;
    const [, name, value = ""] = /^# (\S+) (.*)/s.exec(record) ?? [];
    if (name) {
      headers.set(name, value);
      continue;
    }
    const file = parseFile(record, record.startsWith("2") ? all[++at] : undefined);
    // After `git rm --cached`, a file comes as deleted and again as untracked.
    if (!files.has(file.path)) files.set(file.path, file);
  }
  return { headers, files: [...files.values()] };
}

/** Changes with every write to a file, without reading it. */
export async function stampOf(path: string): Promise<string> {
  const file = await lstat(path, { bigint: true }).catch(() => undefined);
  return file ? [file.mtimeNs, file.size, file.ino, file.mode].map((n) => n.toString(36)).join(".") : "none";
}

export async function readChanges(git: Git): Promise<Changes> {
  const listing = await git.read(STATUS.split(" "));
  const { headers, files } = parseStatus(records(listing));
  const header = (name: string, none?: string): string | null => {
    const value = headers.get(`branch.${name}`);
    return value && value !== none ? value : null;
  };
  const upstream = header("upstream");
  // There are no counts when the upstream has been deleted.
  const [, ahead, behind] = /^\+(\d+) -(\d+)$/.exec(header("ab") ?? "") ?? [];
  const stamped = files.slice(0, MAX_LISTED_FILES).map(async (file) => ({
    ...file,
    version: `${file.version}:${await stampOf(join(git.place.root, file.path))}`,
  }));
  return {
    branch: header("head", "(detached)"),
    head: header("oid", "(initial)"),
    upstream: upstream && ahead ? { name: upstream, ahead: Number(ahead), behind: Number(behind) } : null,
    operation: operationIn(git.place),
    files: await Promise.all(stamped),
    cut: listing.cut || files.length > MAX_LISTED_FILES,
  };
}
