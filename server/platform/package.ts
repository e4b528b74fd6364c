import { readFileSync } from "node:fs";
import { arch, platform, release } from "node:os";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };

export const VERSION: string = manifest.version;
/** By package, the version that this build was tested with. */
export const TESTED_WITH = manifest.devDependencies;
export const SYSTEM = `${platform()} ${release()} ${arch()}`;
export const OLDEST_NODE: string = /[\d.]+/.exec(manifest.engines.node)?.[0] ?? "";

/** A file that ships with the package. The build puts every server chunk directly in `dist/`. */
export function packagePath(...parts: string[]): string {
  return join(import.meta.dirname, "..", ...parts);
}

/** A template from `deploy/`, with each `__name__` replaced. `quote` makes one word of a value in its format. */
export function fillTemplate(
  name: string,
  values: Record<string, string | string[]>,
  quote: (value: string) => string,
): string {
  const template = readFileSync(packagePath("deploy", name), "utf8");
  return template.replace(/__([a-z]+)__/gi, (_, key: string) =>
    [values[key] ?? []]
      .flat()
      .map((value) => quote(value))
      .join(" "),
  );
}
