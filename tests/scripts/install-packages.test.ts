import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testSandbox } from "../support/deck.ts";
import { ROOT } from "../support/sandbox.ts";

test("npm ci runs only when node_modules is missing, stale or built for another Node", async () => {
  const sandbox = await testSandbox();
  const write = (name: string, content: string) => sandbox.write(join(sandbox.project, name), content);
  const lockfile = (version: string, more = {}) =>
    JSON.stringify({ packages: { "node_modules/better-sqlite3": { version }, ...more } });
  const run = async () =>
    (await sandbox.run("node", [join(sandbox.project, "scripts/install-packages.mjs")])).stdout;
  cpSync(join(ROOT, "scripts"), join(sandbox.project, "scripts"), { recursive: true });
  sandbox.write(join(sandbox.bin, "npm"), '#!/bin/sh\necho "npm $*"\n', 0o755);

  write(
    "package-lock.json",
    lockfile("1.0.0", { "": {}, "node_modules/other-platform": { optional: true } }),
  );
  expect(await run()).toMatch(/not installed.*npm ci --include=dev/s);
  write("node_modules/.package-lock.json", lockfile("1.0.0"));
  write("node_modules/better-sqlite3/index.js", "module.exports = class {};");
  expect(await run()).toBe("");

  write("node_modules/better-sqlite3/index.js", "throw new Error('NODE_MODULE_VERSION');");
  expect(await run()).toContain("not built for Node");
  for (const changed of [lockfile("2.0.0"), lockfile("1.0.0", { "node_modules/added": {} })]) {
    write("package-lock.json", changed);
    expect(await run()).toContain("differ from package-lock.json");
  }
  write("package-lock.json", lockfile("1.0.0"));
  rmSync(join(sandbox.project, "node_modules/better-sqlite3"), { recursive: true });
  expect(await run()).toContain("differ from package-lock.json");
});
