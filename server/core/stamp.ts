import { lstat } from "node:fs/promises";

export const NO_FILE = "none";

/** Changes with every write to a file, without reading it. */
export async function stampOf(path: string): Promise<string> {
  const file = await lstat(path, { bigint: true }).catch(() => undefined);
  return file ? [file.mtimeNs, file.size, file.ino, file.mode].map((n) => n.toString(36)).join(".") : NO_FILE;
}
