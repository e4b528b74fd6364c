import { readFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** A file's text without its BOM, or undefined if there is no such file. */
export function readTextIfExists(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** Reads a key, making it on first use. */
export function readOrCreateSecret(path: string, create: () => string): string {
  const stored = readTextIfExists(path)?.trim();
  if (stored) return stored;
  const secret = create();
  writeFileAtomic.sync(path, `${secret}\n`, { mode: 0o600 });
  return secret;
}
