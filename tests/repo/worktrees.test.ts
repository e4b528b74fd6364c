import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, checkScreen, sees, startBrowser } from "../support/browser.ts";
import { cueOf, held } from "../support/loop.ts";
import { until } from "../support/wait.ts";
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
  await button(page, "Start the session").tap();
  await page.waitForURL(/sessions\/\w+/);
  await end("clean");
  await page.goto(`${server.url}/sessions`);
  await sees(page, "Remove the worktree of clean?");
  await sees(page.locator(".worktree-offer", { hasText: "dirty is kept" }), "It has uncommitted changes.");
  expect(await button(page, "Remove worktree").count()).toBe(1);
  await checkScreen(page, "repo-worktree-offer");

  // Written after the tap: the page's next look would otherwise take the button away.
  const late = join(tree("clean"), "late");
  const writeFirst = (route) => {
    sandbox.write(late, "work");
    return route.continue();
  };
  await page.route(/\/remove(\?|$)/, writeFirst, { times: 1 });
  await button(page, "Remove worktree").tap();
  await sees(page, "The worktree of clean is kept.");
  expect(existsSync(late)).toBe(true);
  rmSync(late);
  await button(page, "Remove worktree").tap();
  await sees(page, "Removed the worktree of clean.");
  await checkScreen(page, "repo-worktree-removed");
  expect([existsSync(tree("clean")), existsSync(tree("dirty"))]).toEqual([false, true]);
  expect(await repo.git("branch", "--list", "clean")).toBe("  clean");
  await button(page, "Undo").tap();
  await sees(page, "Remove the worktree of clean?");
  expect(existsSync(join(tree("clean"), "a.txt"))).toBe(true);
});

async function startInWorktree(files: Record<string, string>) {
  const started = await startRepo(files);
  const { phone, repo } = started;
  const start = () => phone.post("/api/worktrees", { cwd: repo.root, branch: "side", command: ["cat"] });
  const { sessionId } = (await start()).body.result;
  /** Ends the session, and gives the offer that a page then gets. */
  async function end() {
    await phone.request("DELETE", `/api/sessions/${sessionId}`);
    return until(async () => {
      const link = phone.socket("/api/link");
      const [snapshot] = await once(link, "message");
      link.close();
      return JSON.parse(String(snapshot)).state.worktreeOffers[0];
    });
  }
  return { ...started, start, sessionId, end, tree: join(`${repo.root}.worktrees`, "side") };
}

test("a worktree is not removed under a loop", async () => {
  const { sandbox, phone, tree, end } = await startInWorktree({ "a.txt": "1\n" });
  // The model never answers, so the loop stays at work.
  sandbox.model.script(cueOf("design"), held({ text: "" }).step);
  sandbox.write(join(tree, "_bus", "config.jsonc"), "{}");
  const { id } = (await phone.post("/api/loops", { repo: tree })).body.loop;
  const order = (body: object) => phone.post(`/api/loops/${id}/orders`, body);
  sandbox.onDispose(() => order({ type: "stop" }).catch(() => {}));
  expect((await order({ type: "start", ticket: "Speed up the list" })).status).toBe(200);
  const offer = await end();
  expect(offer.obstacle).toContain("A loop has not finished");
  expect((await phone.post(`/api/worktrees/${offer.id}/remove`, {})).body.error.code).toBe("worktree_in_use");
  expect(existsSync(join(tree, "_bus", "state.json"))).toBe(true);
});

test("Undo brings a removed worktree back with all that git did not hold, even if its branch is gone", async () => {
  const { sandbox, phone, repo, tree, end } = await startInWorktree({
    ".gitignore": ".env\nbuilt/\n",
    local: "1\n",
  });
  const outsideGit = { ".env": "KEY=1\n", "built/깊은/x": "x", local: "mine\n" };
  await repo.git("-C", tree, "update-index", "--assume-unchanged", "local");
  for (const [path, text] of Object.entries(outsideGit)) sandbox.write(join(tree, path), text);
  const offer = await end();
  const contents = () => Object.keys(outsideGit).map((path) => readFileSync(join(tree, path), "utf8"));

  await repo.git("worktree", "lock", tree);
  expect((await phone.post(`/api/worktrees/${offer.id}/remove`, {})).status).toBe(422);
  expect(contents()).toEqual(Object.values(outsideGit));
  await repo.git("worktree", "unlock", tree);

  const { undo } = (await phone.post(`/api/worktrees/${offer.id}/remove`, {})).body.result;
  expect(existsSync(tree)).toBe(false);
  await repo.git("branch", "--delete", "side");
  expect((await phone.post(`/api/undo/${undo}`, {})).status).toBe(200);
  expect(contents()).toEqual(Object.values(outsideGit));
  expect(await repo.git("-C", tree, "branch", "--show-current")).toBe("side");
});

test("a worktree that was deleted by hand says so, and its branch can have a new one", async () => {
  const { phone, start, sessionId, tree } = await startInWorktree({ "a.txt": "1\n" });
  rmSync(tree, { recursive: true });
  expect((await phone.get(`/api/sessions/${sessionId}/changes`)).body.error.code).toBe("folder_gone");
  expect((await start()).status).toBe(200);
  expect(existsSync(join(tree, "a.txt"))).toBe(true);
});
