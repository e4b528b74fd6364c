import writeFileAtomic from "write-file-atomic";
import type { z } from "zod";
import { readTextIfExists } from "./files.ts";
import { parseJson } from "./json.ts";
import type { Log } from "./log.ts";

export interface JsonFile<Value> {
  /** Undefined if the file is missing or damaged. */
  read(): Value | undefined;
  write(value: Value): void;
  /** For state that goes on in memory: a full disk is logged, and stops nothing. */
  tryWrite(value: Value): void;
}

/** A small record of the server's own, which only its user can read. */
export function jsonFile<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  log: Log,
): JsonFile<z.output<Schema>> {
  const write = (value: unknown): void => writeFileAtomic.sync(path, JSON.stringify(value), { mode: 0o600 });
  return {
    read: () => parseJson(readTextIfExists(path) ?? "", schema),
    write,
    tryWrite(value) {
      try {
        write(value);
      } catch (err) {
        log.error({ err, path }, "a file could not be saved");
      }
    },
  };
}
