import { join } from "node:path";
import { parse, type TomlTable } from "smol-toml";
import { readTextIfExists } from "../../../platform/files.ts";
import { codexHome } from "./home.ts";

/** Throws for a mistake, and names its line. */
export function readUserConfig(): TomlTable {
  const path = join(codexHome(), "config.toml");
  try {
    return parse(readTextIfExists(path) ?? "", { integersAsBigInt: "asNeeded" });
  } catch (error) {
    const { line, message } = error as Error & { line?: number };
    throw new Error(`${path}${line ? `, line ${line}` : ""}: ${message.split("\n", 1)[0]}.`);
  }
}
