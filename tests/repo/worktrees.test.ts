import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, checkScreen, sees, startBrowser } from "../support/browser.ts";
import { startRepo } from "./fixture.ts";

test("a session starts on a new, a local or a remote branch, each in its own worktree", async () => {
  const { phone, repo } = await startRepo({ "web/a.txt": "one\n" });
  await repo.addOrigin();
  await repo.git("branch", "local");
  await repo.git("push", "--quiet", "origin", "main:theirs");
  const start = async (branch: string) =>
    (await phone.post("/api/worktrees", { cwd: join(repo.root, "web"), branch, command: ["cat"] })).body;
  for (const [branch, folder, upstream] of [
    [" 새/기능 ", "새-기능"],
    ["local", "local"],
    ["theirs", "theirs", "origin/theirs"],
  ]) {
    const id = (await start(branch as string)).result.sessionId;
    await phone.session({ id, cwd: join(`${repo.root}.worktrees`, folder as string, "web") });
    const changes = (await phone.get(`/api/sessions/${id}/changes`)).body;
    expect([changes.branch, changes.upstream?.name]).toEqual([branch?.trim(), upstream]);
  }
  for (const branch of ["main", "--force", "a..b", "a b", "../out"]) {
    expect((await start(branch)).error.code, branch).toBe("bad_branch");
  }
  expect((await repo.git("worktree", "list")).split("\n")).toHaveLength(4);
  expect(await repo.git("status", "--short", "--branch")).toBe("## main...origin/main");
});

test("when its session ends, a worktree is offered for removal, and removed, only while it is clean", async () => {
  const { sandbox, server, phone, repo } = await startRepo();
  const page = await (await startBrowser()).paired(server);
  const tree = (branch: string) => join(`${repo.root}.worktrees`, branch);
  const end = async (branch: string) => {
    const { id } = await phone.session({ cwd: tree(branch) });
    await phone.request("DELETE", `/api/sessions/${id}`);
  };
  await phone.post("/api/worktrees", { cwd: repo.root, branch: "dirty", command: ["cat"] });
  sandbox.write(join(tree("dirty"), "notes"), "unsaved");
  await end("dirty");

  await button(page, "New session").tap();
  await page.getByLabel("Folder on your Mac").fill("~/app");
  await page.getByRole("switch", { name: "In its own worktree" }).tap();
  await page.getByLabel("Branch, new or existing").fill("clean");
  await checkScreen(page, "repo-new-worktree");
  await button(page, "Start Claude Code").tap();
  await page.waitForURL(/sessions\/\w+/);
  await end("clean");
  await page.goto(`${server.url}/sessions`);
  await sees(page, "Remove the worktree of clean?");
  expect(await page.locator(".worktree-offer").count()).toBe(1);
  await checkScreen(page, "repo-worktree-offer");

  const late = sandbox.write(join(tree("clean"), "late"), "work");
  await button(page, "Remove worktree").tap();
  await sees(page, "has work in it");
  expect(existsSync(late)).toBe(true);
  rmSync(late);
  await button(page, "Remove worktree").tap();
  await page.locator(".worktree-offer").waitFor({ state: "detached" });
  expect([existsSync(tree("clean")), existsSync(tree("dirty"))]).toEqual([false, true]);
  expect(await repo.git("branch", "--list", "clean")).toBe("  clean");
});
