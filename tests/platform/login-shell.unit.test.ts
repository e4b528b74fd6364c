import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findUserProgram } from "../../server/platform/programs.ts";

test("lookups at the same time share one login shell, since two would suspend a command in a terminal", async () => {
  const folder = mkdtempSync(join(tmpdir(), "pocketdeck-"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  const shell = join(folder, "own-shell");
  writeFileSync(shell, `#!/bin/sh\nprintf . >> "$0.runs"\necho "PATH=${folder}"\n`, { mode: 0o755 });
  vi.stubEnv("SHELL", shell);
  const runs = () => readFileSync(`${shell}.runs`, "utf8").length;

  expect(await Promise.all(["own-shell", "no-such-program"].map(findUserProgram))).toEqual([
    shell,
    undefined,
  ]);
  expect(runs()).toBe(1);
  await findUserProgram("own-shell");
  expect(runs()).toBe(2);
});
