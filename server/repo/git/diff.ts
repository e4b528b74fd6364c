import type { DiffQuery } from "../../../shared/repo/contract.ts";
import type { FileStatus, ReviewFile } from "../../../shared/repo/model.ts";
import { type Git, literal, records } from "./git.ts";

const PLAIN = ["--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];
const PATCH = [...PLAIN, "--patch", "--unified=3", "--submodule=short"];

/** Tracked files go through plumbing, since `git diff` locks the index to refresh it. */
function diffArguments({ path, from, before, after }: DiffQuery): string[] {
  // Without the `./`, a file named `-` would be standard input.
  if (!before) return ["diff", "--no-index", ...PATCH, "--", "/dev/null", `./${path}`];
  const command = after ? ["diff-tree", "-r", before, after] : ["diff-index", before];
  // The two paths are known to be one file, however much it has been edited since.
  return [...command, ...PATCH, "--find-renames=1%", "--", ...(from ? [from, path] : [path]).map(literal)];
}

/** One file's patch, unparsed. */
export async function readPatch(git: Git, query: DiffQuery): Promise<Buffer<ArrayBuffer>> {
  return (await git.read(diffArguments(query), { maxBytes: query.bytes, mayBeOne: true })).stdout;
}

/** Asked for this, git would follow a link to a folder, and read a file in there. */
export function newSymlinkPatch(target: string): string {
  return `new file mode 120000\n@@ -0,0 +1 @@\n+${target.replaceAll("\n", "\n+")}\n`;
}

const STATUSES: Record<string, FileStatus> = { A: "added", D: "deleted", R: "renamed" };

/** git prints a raw record for every file, and then their line counts in the same order. */
function parseFiles(all: string[]): ReviewFile[] {
  const files: ReviewFile[] = [];
  let at = 0;
  while (all[at]?.startsWith(":")) {
    const [oldMode, newMode, oldBlob = "", newBlob = "", letter = ""] = (all[at++] as string)
      .slice(1)
      .split(" ");
    const status = STATUSES[letter.charAt(0)] ?? "modified";
    const from = status === "renamed" ? all[at++] : undefined;
    const path = all[at++];
    const version = `${oldBlob.slice(0, 12)}:${newBlob.slice(0, 12)}:${newMode}`;
    const submodule = oldMode === "160000" || newMode === "160000";
    if (path) files.push({ path, from, status, version, submodule, added: 0, removed: 0 });
  }
  for (const file of files) {
    const [added, removed] = all[at]?.split("\t") ?? [];
    Object.assign(file, { added: Number(added) || 0, removed: Number(removed) || 0 });
    at += file.from ? 3 : 1;
  }
  return files;
}

export async function filesBetween(
  git: Git,
  before: string,
  after: string,
): Promise<{ files: ReviewFile[]; cut: boolean }> {
  const shape = ["-r", "-z", "--raw", "--numstat", "--find-renames"];
  const listing = await git.read(["diff-tree", ...PLAIN, ...shape, before, after, "--"]);
  return { files: parseFiles(records(listing)), cut: listing.cut };
}
