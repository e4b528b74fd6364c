import { dirname } from "node:path";
import { NO_FILE } from "./file-threads.ts";
import { ProjectFiles } from "./project-files.ts";

export { NO_FILE };

/** Changes with every write to a file, without reading it. */
export async function stampOf(path: string): Promise<string> {
  const [stamp = NO_FILE] = await new ProjectFiles(dirname(path)).stamps([path]);
  return stamp;
}
