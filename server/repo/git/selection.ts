import { join } from "node:path";
import { AppError } from "../../../shared/errors.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import type { Shown } from "../../../shared/repo/contract.ts";
import type { WorkingFile } from "../../../shared/repo/model.ts";
import type { Git } from "./git.ts";
import { entryAt, type Place } from "./place.ts";
import { readChanges } from "./status.ts";

export function pathsOf({ path, from }: WorkingFile): string[] {
  return from ? [from, path] : [path];
}

/** Why naming this file to git would not do just what its diff shows. */
async function obstacle(place: Place, file: WorkingFile): Promise<string | undefined> {
  if (file.status === "conflicted") return "has conflicts";
  if (file.path.endsWith("/")) return "is a repository of its own";
  const gone = file.status === "deleted" ? pathsOf(file) : file.from ? [file.from] : [];
  const isBack = (await Promise.all(gone.map((path) => entryAt(place, join(place.root, path))))).some(
    Boolean,
  );
  return isBack ? "is removed in git, but something else now has its name" : undefined;
}

/** The files that a person picked, provided that each still is as it was shown. */
export async function selectShown(git: Git, shown: Shown[]): Promise<WorkingFile[]> {
  const current = new Map((await readChanges(git)).files.map((file) => [file.path, file]));
  const moved = shown.filter(({ path, version }) => current.get(path)?.version !== version);
  if (moved.length) {
    const names = oneLine(moved.map(({ path }) => path).join(", "), 300);
    const files = moved.flatMap(({ path }) => current.get(path) ?? []);
    throw new AppError("changes_moved", `Changed since you saw it: ${names}. Look again first.`, { files });
  }
  const files = shown.map(({ path }) => current.get(path) as WorkingFile);
  for (const file of files) {
    const why = await obstacle(git.place, file);
    if (why)
      throw new AppError("file_unusable", `${oneLine(file.path, 300)} ${why}. Handle it in the terminal.`);
  }
  return files;
}
