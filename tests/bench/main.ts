// Runs every *.bench.ts here, or those whose names hold one of the arguments.
import { readdirSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { describeFigure, type Figure, isMet } from "./figure.ts";

const wanted = process.argv.slice(2);
const files = readdirSync(import.meta.dirname).filter(
  (name) => name.endsWith(".bench.ts") && (!wanted.length || wanted.some((word) => name.includes(word))),
);

console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}, load ${loadavg()[0]}`,
);
for (const name of files) {
  console.log(`\n${name.replace(".bench.ts", "")}`);
  const measure: () => AsyncIterable<Figure> = (await import(`./${name}`)).default;
  try {
    for await (const figure of measure()) {
      console.log(`  ${describeFigure(figure)}`);
      if (!isMet(figure)) process.exitCode = 1;
    }
  } catch (error) {
    console.log("  FAILED ", error);
    process.exitCode = 1;
  }
}
