import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { referencePages } from "../../scripts/reference/pages.ts";
import { ROOT } from "../support/sandbox.ts";

test("the reference pages say what the schemas say", async () => {
  for (const [path, text] of Object.entries(await referencePages()))
    expect(readFileSync(join(ROOT, path), "utf8"), `${path} is stale: run \`npm run docs\``).toBe(text);
});
