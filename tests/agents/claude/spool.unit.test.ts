import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { HookSpool } from "../../../server/agents/claude/hooks/spool.ts";
import { until } from "../../support/wait.ts";

test("the spool opens afresh though hooks write to it meanwhile", async () => {
  const home = mkdtempSync(join(tmpdir(), "pocketdeck-"));
  const folder = join(home, "spool");
  mkdirSync(folder);
  const writing = "while :; do true > spool/$((n += 1)); done";
  const hooks = spawn("sh", ["-c", writing], { cwd: home, stdio: "ignore" });
  const spool = new HookSpool(home, { warn() {} });
  onTestFinished(async () => {
    spool.dispose();
    hooks.kill();
    await once(hooks, "exit");
    rmSync(home, { recursive: true });
  });
  await until(() => existsSync(join(folder, "100")), { everyMs: 1 });

  spool.start();
  expect(["server.pid", "100"].map((name) => existsSync(join(folder, name)))).toEqual([true, false]);
});
