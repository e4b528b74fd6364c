import { MAX_DETAIL_BYTES } from "../../shared/inbox/limits.ts";
import { ProjectFiles } from "../platform/project-files.ts";

/** The file that a call will change. `text` is null if it is too large, unreadable or not a plain file. */
export interface TargetFile {
  text: string | null;
}

/** Undefined for one that is not there yet. */
export async function readTargetFile(path: string, project: string): Promise<TargetFile | undefined> {
  const files = new ProjectFiles(project);
  try {
    const file = await files.stat(path);
    const isShown = file?.kind === "file" && file.size <= MAX_DETAIL_BYTES;
    return file && { text: isShown ? (await files.read(path)).toString() : null };
  } catch {
    return { text: null };
  }
}
