import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { referencePages } from "./pages.ts";
import { ROOT } from "./sources.ts";

for (const [path, text] of Object.entries(await referencePages())) writeFileSync(join(ROOT, path), text);
