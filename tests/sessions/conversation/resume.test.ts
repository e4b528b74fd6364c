import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkScreen, sees, startBrowser } from "../../support/browser.ts";
import { testSandbox } from "../../support/deck.ts";
import { startServer } from "../../support/server.ts";
import { prompt } from "./records.ts";

test("an ended session is not called idle, resumes under its given title, and is not offered without its folder", async () => {
  const sandbox = await testSandbox();
  sandbox.write(join(sandbox.dataDir, "config.json"), JSON.stringify({ claudeCommand: ["sh", "-c", "cat"] }));
  const [server, browser] = await Promise.all([startServer(sandbox), startBrowser()]);
  const phone = await server.pair();
  const [id, cwd] = [randomUUID(), sandbox.folder("worktree")];
  sandbox.write(join(sandbox.claudeDir, "projects", "worktree", `${id}.jsonl`), prompt("Fix it", { cwd }));
  const resume = async () => (await phone.post(`/api/conversations/${id}/resume`)).body.session;
  const offered = async () => (await phone.get("/api/conversations")).body.conversations;

  const first = await resume();
  await phone.request("PATCH", `/api/sessions/${first.id}`, { title: "결제 버그" });
  await phone.request("DELETE", `/api/sessions/${first.id}`);
  await phone.session({ id: first.id, state: "ended" });

  const page = await browser.paired(server, "full", "desktop");
  await page.goto(`${server.url}/sessions`);
  await sees(page.getByRole("group", { name: "Ended" }), "결제 버그");
  expect(await page.getByRole("group", { name: "Idle" }).count()).toBe(0);
  await page.goto(`${server.url}/board`);
  await sees(page.getByRole("region", { name: "Ended" }), "결제 버그");
  await sees(page, "No session is idle.");
  await checkScreen(page, "board-ended");

  expect(await offered()).toMatchObject([{ id, title: "결제 버그" }]);
  const found = async (words: string) =>
    (await phone.get(`/api/conversations?search=${encodeURIComponent(words)}`)).body.conversations.length;
  expect([await found(" FIX  결제 worktree".normalize("NFD")), await found("fix other")]).toEqual([1, 0]);
  const second = await resume();
  expect([second.id === first.id, second.title]).toEqual([false, "결제 버그"]);
  rmSync(cwd, { recursive: true });
  expect(await offered()).toEqual([]);
});
