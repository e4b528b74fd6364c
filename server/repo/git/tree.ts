import { MAX_IMAGE_BYTES, MAX_NAMES_BYTES } from "../../../shared/repo/limits.ts";
import { type Git, literal, records } from "./git.ts";

export async function ignoredAmong(git: Git, paths: string[]): Promise<Set<string>> {
  // This command has no literal mode, but reads no magic after a `./`.
  const input = paths.map((path) => `./${path}\0`).join("");
  // It refuses paths inside a submodule. Those are then merely not dimmed.
  const found = await git
    .read(["check-ignore", "-z", "--stdin"], { input, mayBeOne: true })
    .then(records, () => []);
  return new Set(found.map((path) => path.slice("./".length)));
}

/** Every path that is not ignored, unparsed. */
export async function readNames(git: Git): Promise<Buffer<ArrayBuffer>> {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"];
  return (await git.read(args, { maxBytes: MAX_NAMES_BYTES })).stdout;
}

/** Undefined when it is too large. */
export async function readImageAt(
  git: Git,
  commit: string,
  path: string,
): Promise<Buffer<ArrayBuffer> | undefined> {
  const { stdout, cut } = await git.read(["cat-file", "blob", `${commit}:${path}`], {
    maxBytes: MAX_IMAGE_BYTES,
  });
  return cut ? undefined : stdout;
}

const UNDO_FAILED = "The file is back, but could not be staged as it was.";

/** What the index holds for these paths, as `restoreIndex` takes it. */
export async function readIndex(git: Git, paths: string[]): Promise<string> {
  return (await git.read(["ls-files", "--stage", "-z", "--", ...paths.map(literal)])).stdout.toString();
}

export async function restoreIndex(git: Git, paths: string[], entries: string): Promise<void> {
  await git.write(["update-index", "--force-remove", "-z", "--stdin"], UNDO_FAILED, `${paths.join("\0")}\0`);
  await git.write(["update-index", "-z", "--index-info"], UNDO_FAILED, entries);
}

/** Makes tracked paths as they are in HEAD, in the index and on disk. */
export function resetToHead(git: Git, paths: string[], hasHead: boolean): Promise<void> {
  const command = hasHead
    ? ["restore", "--source=HEAD", "--staged", "--worktree"]
    : ["rm", "--force", "--quiet"];
  return git.writePaths(command, paths, "Nothing was discarded.");
}
