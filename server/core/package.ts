import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

/** A file that ships with the package. The build puts every server chunk directly in `dist/`. */
export function packagePath(...parts: string[]): string {
  return join(import.meta.dirname, "..", ...parts);
}
