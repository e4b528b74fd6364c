import { MAX_LISTED_FILES } from "../../../shared/repo/limits.ts";
import type { Changes, FileStatus, WorkingFile } from "../../../shared/repo/model.ts";
import { ProjectFiles } from "../../platform/project-files.ts";
import { fairShare } from "./fair-share.ts";
import { type Git, records } from "./git.ts";
import { operationIn } from "./place.ts";
import { listUntracked } from "./untracked.ts";

// To see whether a submodule is dirty, git would run inside it, under that one's config.
const STATUS = "status --porcelain=v2 -z --branch --ahead-behind --find-renames --ignore-submodules=dirty";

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

function parseStatus(all: string[], max: number): { headers: Map<string, string>; files: WorkingFile[] } {
  const headers = new Map<string, string>();
  const files = new Map<string, WorkingFile>();
  for (let at = 0; at < all.length && files.size <= max; at++) {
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

interface Status extends ReturnType<typeof parseStatus> {
  folded: string[];
  cut: boolean;
}

async function readStatus(git: Git, untracked: "all" | "normal"): Promise<Status> {
  const listing = await git.read([...STATUS.split(" "), `--untracked-files=${untracked}`]);
  // If "all" does not fit, it is thrown away, so the rest of it need not be parsed.
  const status = parseStatus(records(listing), untracked === "all" ? MAX_LISTED_FILES : Infinity);
  return { ...status, folded: [], cut: listing.cut || status.files.length > MAX_LISTED_FILES };
}

/** For when not all files fit, as with a `node_modules` that is not ignored yet. */
async function readFoldedStatus(git: Git): Promise<Status> {
  const status = await readStatus(git, "normal");
  const isNewFolder = (file: WorkingFile): boolean => file.status === "untracked" && file.path.endsWith("/");
  const newFolders = new Set(status.files.filter(isNewFolder).map(({ path }) => path));
  const { paths, folded, cut } = await listUntracked(git, newFolders);
  const known = status.files.filter((file) => !isNewFolder(file));
  const knownPaths = new Set(known.map(({ path }) => path));
  const inside = paths
    .filter((path) => !knownPaths.has(path))
    .map((path) => parseFile(`? ${path}`, undefined));
  const files = [...known, ...inside];
  return { ...status, files, folded, cut: status.cut || cut || files.length > MAX_LISTED_FILES };
}

export async function readChanges(git: Git): Promise<Changes> {
  const whole = await readStatus(git, "all");
  const { headers, files, folded, cut } = whole.cut ? await readFoldedStatus(git) : whole;
  const header = (name: string, none?: string): string | null => {
    const value = headers.get(`branch.${name}`);
    return value && value !== none ? value : null;
  };
  const upstream = header("upstream");
  // There are no counts when the upstream has been deleted.
  const [, ahead, behind] = /^\+(\d+) -(\d+)$/.exec(header("ab") ?? "") ?? [];
  const listed = fairShare(files, MAX_LISTED_FILES);
  const stamps = await new ProjectFiles(git.place.root).stamps(listed.map(({ path }) => path));
  return {
    root: git.place.root,
    branch: header("head", "(detached)"),
    head: header("oid", "(initial)"),
    upstream: upstream && ahead ? { name: upstream, ahead: Number(ahead), behind: Number(behind) } : null,
    operation: await operationIn(git.place),
    files: listed.map((file, at) => ({ ...file, version: `${file.version}:${stamps[at]}` })),
    folded,
    cut,
  };
}
