import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_LISTED_FILES } from "../../shared/repo/limits.ts";
import { button, checkScreen, SIZES, sees, startBrowser } from "../support/browser.ts";
import { startClaude } from "../support/claude.ts";
import { bash, tool } from "../support/model.ts";
import { startRepo } from "./fixture.ts";

async function openDesk(files: Record<string, string>) {
  const [started, browser] = await Promise.all([startRepo(files), startBrowser()]);
  const page = await browser.paired(started.server, "full", "desktop");
  await page.goto(`${started.server.url}/sessions`);
  async function openFile(sessionId: string, name: string) {
    await page.locator(`.sidebar a[href="/sessions/${sessionId}"]`).click();
    await page.waitForURL(`**/${sessionId}`);
    await page.keyboard.press("Alt+f");
    await page.getByRole("navigation", { name: "Files" }).getByRole("button", { name }).click();
    await page.locator(".cm-content:focus").waitFor();
  }
  return { ...started, page, openFile, text: page.locator(".cm-content") };
}

test("the editor follows the disk for an ignored file, after an undone edit, and when the file is deleted", async () => {
  const { repo, session, page, openFile, text } = await openDesk({ ".gitignore": ".env\n", ".env": "A=1\n" });
  await openFile(session.id, ".env");
  repo.write({ ".env": "A=2\n" });
  await sees(text, "A=2");

  await page.keyboard.type("x");
  repo.write({ ".env": "A=3\n" });
  await sees(page, "it changed on disk");
  await page.keyboard.press("ControlOrMeta+z");
  await sees(page.locator(".cm-content:focus"), "A=3");
  expect(await page.getByText("Unsaved edits").count()).toBe(0);

  rmSync(join(repo.root, ".env"));
  await sees(page, "This file has been deleted.");
});

test("what the first release kept under a session is still there, and a folded folder is named", async () => {
  const { server, repo, session, page, text } = await openDesk({ "a.txt": "1\n" });
  for (let at = 0; at <= MAX_LISTED_FILES; at++) repo.write({ [`node_modules/${at}`]: "" });
  const { version } = (await session.get("file", { path: "a.txt" })).body;
  const draft = JSON.stringify({ value: { text: "typed before\n", version }, savedAt: Date.now() });
  await page.evaluate(
    ([key, value]) => localStorage.setItem(key, value),
    [`draft:file:${session.id}:a.txt`, draft],
  );
  await page.setViewportSize(SIZES.phone.viewport);
  await page.goto(`${server.url}/sessions/${session.id}/repo/changes`);
  await sees(page.locator(".notice", { hasText: "Too many new files" }), "node_modules/");
  await checkScreen(page, "repo-folded-phone");
  await page.locator(".unsaved-edits a").click();
  await sees(text, "typed before");
});

test("unsaved edits outlast their session and their worktree, and keep the keyboard out of another shell", async () => {
  const { sandbox, phone, repo, session, page, openFile, text } = await openDesk({ "a.txt": "1\n" });
  const request = { cwd: repo.root, branch: "side", command: ["cat"] };
  const { sessionId } = (await phone.post("/api/worktrees", request)).body.result;
  const tree = join(`${repo.root}.worktrees`, "side");
  await page.locator(`.sidebar a[href="/sessions/${session.id}"]`).click();
  await page.locator(".xterm").waitFor();
  await openFile(sessionId, "a.txt");
  await page.keyboard.type("mine ");

  await phone.request("DELETE", `/api/sessions/${sessionId}`);
  await phone.session({ id: sessionId, state: "ended" });
  await phone.request("DELETE", `/api/sessions/${sessionId}`);
  await page.waitForURL(`**/${session.id}`);
  await page.locator(".xterm").waitFor();
  await page.keyboard.type("and more ");
  await sees(text, "mine and more 1");
  const { pane } = await phone.session({ id: session.id });
  expect((await sandbox.tmux("capture-pane", "-p", "-t", pane as string)).trim()).toBe("");

  // The edits are listed a moment after the last key, which moves the button below them.
  const listed = page.locator(".sidebar .unsaved-edits a");
  await listed.waitFor();
  await button(page.locator(".sidebar"), "Remove worktree").click();
  await sees(page.locator(".sidebar"), "Removed the worktree of side.");
  await listed.click();
  await sees(page, "This file's folder has been removed. Your edits are kept");
  await page.reload();
  await sees(text, "mine and more 1");
  await page.setViewportSize(SIZES.phone.viewport);
  await button(page, "Copy the text").waitFor();
  await checkScreen(page, "repo-edit-orphan");
  await page.getByRole("link", { name: "Look in Undo" }).click();
  await button(page, "Undo: Removed the worktree of side").click();
  await sees(page.getByRole("status"), "Undone");
  await page.goBack();
  await button(page, "Save").click();
  await expect.poll(() => repo.git("-C", tree, "diff")).toContain("+mine and more 1");
});

test("unsaved edits do not hold up an answer, and stay with their file when the agent enters a worktree", async () => {
  const { sandbox, server, phone, repo, session, page, openFile, text } = await openDesk({ "a.txt": "1\n" });
  await sandbox.pocketdeck("hooks", "install");
  sandbox.model.script("Leave a marker", bash("touch marker"));
  sandbox.model.script("Work apart", tool("EnterWorktree", { name: "apart" }));
  const pane = await startClaude(sandbox);
  const agent = await phone.session({ pane: pane.id });
  await openFile(session.id, "a.txt");
  await page.keyboard.type("mine ");

  await pane.prompt("Leave a marker");
  // The session may be listed as waiting before it has a card, and the title counts cards.
  await expect.poll(() => page.title()).toMatch(/^\(1\) Waiting/);
  await page.keyboard.press("Alt+j");
  await page.locator("article:focus").waitFor();
  expect(await page.getByRole("dialog").count()).toBe(0);
  await phone.answer(await phone.item(), { decision: "allow" });
  await page.keyboard.press("Alt+Shift+KeyJ");
  await page.locator(".cm-content:focus").waitFor();
  await page.keyboard.type("too ");
  await sees(text, "mine too 1");

  await phone.session({ id: agent.id, state: "idle" });
  await page.goto(`${server.url}/sessions/${agent.id}/repo/changes`);
  await page.locator(".unsaved-edits a:visible").click();
  await pane.prompt("Work apart");
  await sees(page.getByRole("region", { name: "Editor" }), `${repo.root}/`);
  expect((await phone.get(`/api/sessions/${agent.id}/changes`)).body.root).not.toBe(repo.root);
  await checkScreen(page, "repo-edit-elsewhere");
  await button(page, "Save").click();
  await expect.poll(() => repo.read("a.txt")).toBe("mine too 1\n");
});
