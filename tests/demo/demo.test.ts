import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../support/sandbox.ts";
import { clientFor } from "../support/server.ts";
import { until } from "../support/wait.ts";

test("the demo prints a link that pairs, shows sessions in every live state, and cleans up", async () => {
  const demo = spawn(process.execPath, ["--import", "tsx", "tests/demo/main.ts"], {
    cwd: ROOT,
    env: { PATH: process.env.PATH },
  });
  onTestFinished(() => void demo.kill());
  let output = "";
  demo.stdout.on("data", (data) => {
    output += data;
  });
  const pattern = /(http:\S+)\/pair#(\S+).*tmux -S (\S+)/s;
  const [, url = "", code, socket = ""] = await until(() => pattern.exec(output), { timeoutMs: 120_000 });
  const { headers } = await clientFor(url).post("/api/pair", { code });
  const phone = clientFor(url, headers.getSetCookie()[0]?.split(";")[0]);
  await expect
    .poll(async () => (await phone.sessions()).map(({ state }) => state))
    .toEqual(["idle", "waiting", "waiting", "working", "working", "idle", "error", "waiting"]);
  await phone.answer(await phone.item("receipt.txt"), { decision: "allow" });
  expect((await phone.item("git commit")).sessionId).toBe((await phone.session({ agent: "codex" })).id);
  const reply = await phone.reply("Should I raise that limit, or leave it?");
  expect((await phone.answer(reply, { message: "Leave it" })).body.item.outcome.delivery).toBe("taken");
  demo.kill("SIGINT");
  expect(await once(demo, "exit")).toEqual([0, null]);
  expect(existsSync(socket)).toBe(false);
});
