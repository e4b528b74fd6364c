import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { startClaude } from "../../support/claude.ts";
import { testSandbox } from "../../support/deck.ts";
import { sleep } from "../../support/wait.ts";

test("in the scratch account of the self-test, Claude Code fetches nothing with git", async () => {
  const sandbox = await testSandbox();
  const calls = sandbox.write(join(sandbox.root, "git-calls"), "");
  const script = `#!/bin/sh\necho "$*" >>'${calls}'\nGIT_ALLOW_PROTOCOL=file exec '${which.sync("git")}' "$@"\n`;
  sandbox.write(join(sandbox.bin, "git"), script, 0o755);
  await sandbox.run("git", ["init"], { cwd: sandbox.project });

  const pane = await startClaude(sandbox);
  sandbox.model.script("Hello", { text: "Hello to you." });
  await pane.prompt("Hello");
  await pane.sees("Hello to you.");
  // It would begin to fetch about a second after its start.
  await sleep(3000);
  const made = readFileSync(calls, "utf8");
  expect(made).toContain("status");
  expect(made).not.toContain("github.com");
});
