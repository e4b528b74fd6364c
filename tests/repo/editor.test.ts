import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, checkScreen, SIZES, sees, startBrowser } from "../support/browser.ts";
import { startClaude } from "../support/claude.ts";
import { fakeAgent } from "../support/fake-agent.ts";
import { sessionIn, startRepo } from "./fixture.ts";

async function openDesk(files: Record<string, string>) {
  const [started, browser] = await Promise.all([startRepo(files), startBrowser()]);
  const page = await browser.paired(started.server, "full", "desktop");
  async function openFile(sessionId: string, name: string) {
    await page.goto(`${started.server.url}/sessions/${sessionId}`);
    await sees(page.locator(".repo-badge"), /main|side/);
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

test("unsaved edits outlast their session and their worktree, and keep the keyboard out of another shell", async () => {
  const { sandbox, phone, repo, session, page, openFile, text } = await openDesk({ "a.txt": "1\n" });
  const request = { cwd: repo.root, branch: "side", command: ["cat"] };
  const { sessionId } = (await phone.post("/api/worktrees", request)).body.result;
  const tree = join(`${repo.root}.worktrees`, "side");
  await page.locator(`.sidebar a[href="/sessions/${session.id}"]`).click();
  await expect.poll(async () => JSON.stringify((await phone.get("/api/workspaces")).body)).toContain(session.id);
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

  await button(page.locator(".sidebar"), "Remove worktree").click();
  await page.locator(".sidebar .unsaved-edits a").click();
  await sees(page, "This file's folder has been removed. Your edits are kept");
  await page.reload();
  await sees(text, "mine and more 1");
  await page.setViewportSize(SIZES.phone.viewport);
  await button(page, "Copy the text").waitFor();
  await checkScreen(page, "repo-edit-orphan");
  await page.getByRole("link", { name: "Look in Undo" }).click();
  await button(page, "Undo: Removed the worktree of side").click();
  await sees(page, "Undone");
  await page.goBack();
  await button(page, "Save").click();
  await expect.poll(() => repo.git("-C", tree, "diff")).toContain("+mine and more 1");
});

test("unsaved edits do not hold up an answer, and stay with their file when the agent enters a worktree", async () => {
  const { sandbox, phone, repo, page, openFile, text } = await openDesk({ "a.txt": "1\n" });
  await sandbox.pocketdeck("hooks", "install");
  AGENT
});
