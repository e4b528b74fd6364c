import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..", "..");

export interface Source {
  feature: string;
  text: string;
  exports: Record<string, unknown>;
}

/** The file of one name from every feature under a folder, such as each `shared/<feature>/limits.ts`. */
export function loadSources(folder: string, name: string): Promise<Source[]> {
  const pathOf = (feature: string): string => join(ROOT, folder, feature, name);
  const features = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).filter((feature) =>
    existsSync(pathOf(feature)),
  );
  return Promise.all(
    features.sort().map(async (feature) => ({
      feature,
      text: readFileSync(pathOf(feature), "utf8"),
      exports: await import(pathOf(feature)),
    })),
  );
}

/** The doc comment that ends just before the line that begins with `start`, on one line. */
export function commentOn(text: string, start: string): string {
  const lines = text.split("\n").map((line) => line.trim());
  const above = lines.slice(
    0,
    Math.max(
      0,
      lines.findIndex((line) => line.startsWith(start)),
    ),
  );
  if (!above.at(-1)?.endsWith("*/")) return "";
  const comment = above.slice(above.findLastIndex((line) => line.startsWith("/**")));
  return comment
    .map((line) => line.replace(/ ?\*\/$/, "").replace(/^\/?\*+ ?/, ""))
    .join(" ")
    .trim();
}

export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n");
}

export const code = (text: string): string => `\`${text}\``;
