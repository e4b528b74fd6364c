// The part of `npm run lint` that Biome cannot do: it sees an import's text, not the folder that it leads to.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Import, importProblems } from "./layers.ts";

const RELATIVE_IMPORT = /(?:from |import\(?\s*)"(\.[^"?]+)/g;

function importsOf(file: string): Import[] {
  const found = readFileSync(file, "utf8").matchAll(RELATIVE_IMPORT);
  return Array.from(found, ([, path = ""]) => [file, join(dirname(file), path)]);
}

const files = ["server", "shared", "web"]
  .flatMap((top) => readdirSync(top, { recursive: true, encoding: "utf8" }).map((name) => join(top, name)))
  .filter((file) => /\.tsx?$/.test(file));
const problems = importProblems(files.flatMap(importsOf));
for (const problem of problems) console.error(problem);
process.exitCode = problems.length ? 1 : 0;
