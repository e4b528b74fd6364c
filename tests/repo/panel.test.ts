import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { MAX_DIFF_BYTES } from "../../shared/repo/limits.ts";
import { button, checkScreen, type SIZES, sees, startBrowser } from "../support/browser.ts";
import { ROOT } from "../support/sandbox.ts";
import { numbered, sessionIn, startRepo } from "./fixture.ts";

const icon = (name: string) => readFileSync(join(ROOT, "web", "public", name));
const row = (page: Page, path: string) =>
  page.locator(".repo-file", { has: page.getByLabel(`Commit ${path}`, { exact: true }) });
const unfold = (page: Page, path: string) => row(page, path).locator("[aria-expanded]").click();

async function openPanel(size: keyof typeof SIZES, files?: Parameters<typeof startRepo>[0]) {
  const [started, browser] = await Promise.all([startRepo(files), startBrowser()]);
  const page = await browser.paired(started.server, "full", size);
  const visit = (tab: string, id = started.session.id) =>
    page.goto(`${started.server.url}/sessions/${id}/repo/${tab}`);
  return { ...started, page, visit };
}

test("images are shown, scripts are only text, and hidden characters are spelled out", async () => {
  const { repo, page, visit } = await openPanel("tablet", {
    "icon.png": icon("icon-192.png"),
    data: "\0a",
    old: "same\n",
  });
  const script =
    '<svg xmlns="http://www.w3.org/2000/svg" onload="console.error(1)"><script>console.error(2)</script></svg>';
  repo.write({
    "icon.png": icon("apple-touch-icon.png"),
    data: "\0b",
    "a.svg": script,
    "sly.js": "ok(); // \u202e\x1b[2K\n",
  });
  await repo.git("mv", "old", "new");
  await visit("changes");
  // One at a time, since a diff that arrives moves the rows below it.
  for (const [path, ...texts] of [
    ["new", "Renamed from old"],
    ["data", "A binary file"],
    ["icon.png", "Before · 192 × 192", "After · 180 × 180"],
    ["a.svg", script],
    ["sly.js"],
  ]) {
    await unfold(page, path);
    for (const text of texts) await sees(page, text);
  }
  await row(page, "sly.js").scrollIntoViewIfNeeded();
  await row(page, "sly.js").locator(".syntax-comment").first().waitFor();
  expect(await row(page, "sly.js").locator("mark").allInnerTexts()).toEqual(["U+202E", "U+001B"]);
  await checkScreen(page, "repo-kinds-tablet");
});

test("a huge diff is drawn as it is scrolled to, and says where it is folded or cut", async () => {
  const { repo, page, visit } = await openPanel("desktop");
  repo.write({
    long: numbered(20_000, (at) => `line ${at}`),
    wide: `${"x".repeat(6000)}the end\n`,
    vast: numbered(MAX_DIFF_BYTES / 1000, () => "y".repeat(1000)),
  });
  await visit("changes");
  await unfold(page, "long");
  await sees(page, "Added 20000, removed 0");
  expect(await page.locator(".diff-row").count()).toBeLessThan(500);
  await page.locator(".repo-scroll").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await sees(page, /^line 20000$/);
  await unfold(page, "long");

  await unfold(page, "wide");
  await button(page, "Show 1,007 more characters").click();
  await sees(page, /the end$/);
  await unfold(page, "vast");
  await sees(page, "The diff is cut here");
});

test("a stale tick and a failing hook both keep the message, and a discard is asked about and undone", async () => {
  const { repo, page, visit } = await openPanel("phone");
  repo.write({ "a.txt": "two\n" });
  repo.write(
    { ".git/hooks/pre-commit": "#!/bin/sh\nprintf '\\033[31mlint\\033[0m: 2 problems'\nexit 1\n" },
    0o755,
  );
  await visit("changes");
  await page.getByLabel("Commit a.txt").check();
  await page.getByLabel("Commit message").fill("Count on");
  repo.write({ "a.txt": "three\n" });
  await button(page, "Commit 1 file").tap();
  await sees(page.getByRole("alert"), "Changed since you saw it: a.txt");
  await sees(page, /^three$/);
  await button(page, "Commit 1 file").tap();
  await sees(page, "lint: 2 problems");
  await checkScreen(page, "repo-hook-phone");
  await page.reload();
  expect(await page.getByLabel("Commit message").inputValue()).toBe("Count on");

  await unfold(page, "a.txt");
  await button(page, "Discard a.txt").tap();
  await checkScreen(page, "repo-discard-phone");
  expect(repo.read("a.txt")).toBe("three\n");
  // The first reply is lost on its way back.
  await page.route(/\/discard(\?|$)/, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, "Discard").tap();
  await sees(page, "Nothing to commit");
  await checkScreen(page, "repo-undo-phone");
  await button(page, "Undo").tap();
  await expect.poll(() => repo.read("a.txt")).toBe("three\n");
});

test("beside the terminal, the keyboard comments, finds and edits, and unsaved work is never dropped unasked", async () => {
  const files = { "src/deep/한글 note.md": "one\n", latin: Buffer.from("caf\xe9", "latin1"), "a.txt": "1\n" };
  const { server, repo, session, page } = await openPanel("desktop", files);
  const { keyboard } = page;
  repo.write({ "a.txt": "2\n" });
  await page.goto(`${server.url}/sessions/${session.id}`);
  await sees(page.locator(".repo-badge"), "main");
  await keyboard.press("Alt+c");
  await unfold(page, "a.txt");
  await page.locator(".repo-lines").focus();
  for (const key of ["ArrowDown", "ArrowDown", "Enter", "W", "h", "y", "ControlOrMeta+Enter"])
    await keyboard.press(key);
  await page.locator('[data-sign="+"] + .repo-comment', { hasText: "Why" }).waitFor();
  await checkScreen(page, "repo-desk");

  await keyboard.press("Alt+f");
  await page.getByRole("combobox", { name: "Find a file" }).fill("d한note");
  await page.getByRole("option", { name: "note.md" }).waitFor();
  await checkScreen(page, "repo-find");
  await keyboard.press("Enter");
  await sees(page.locator(".cm-content:focus"), "one");
  repo.write({ "src/deep/한글 note.md": "two\n" });
  await page.locator(".cm-line", { hasText: "two" }).click();
  await keyboard.type(" mine");

  await keyboard.press("Alt+c");
  await sees(page.locator(".side-panel .unsaved-edits"), "한글 note.md");
  await checkScreen(page, "repo-unsaved");
  await page.reload();
  await page.locator(".side-panel .unsaved-edits a").click();
  await sees(page.locator(".cm-content"), "two mine");
  expect(repo.read("src/deep/한글 note.md")).toBe("two\n");

  repo.write({ "src/deep/한글 note.md": "three\n" });
  await sees(page, "it changed on disk");
  await button(page, "Save").click();
  await button(page, "Reload").click();
  await sees(page.locator(".cm-content"), "three");
  await button(page, "Undo").click();
  await sees(page.locator(".cm-content"), "two mine");
  await button(page, "Discard edits").click();
  await page.locator(".unsaved-edits").waitFor({ state: "detached" });
  await button(page, "Close file").click();
  await button(page, "latin").waitFor();
  await checkScreen(page, "repo-tree");
  await button(page, "latin").click();
  await sees(page, "Read-only. This file is not UTF-8");
  expect(await button(page, "Save").count()).toBe(0);
});

test("no repo, no commit, no GitHub and a rebase each have their screen", async () => {
  const { sandbox, phone, repo, page, visit } = await openPanel("phone", {});
  await visit("changes", (await sessionIn(phone, sandbox.folder("plain"))).id);
  await sees(page, "git init");
  await checkScreen(page, "repo-none-phone");
  await visit("review");
  await sees(page, "There are no commits yet");
  await page.getByRole("tab", { name: "PR" }).tap();
  await sees(page, "Not on GitHub");
  await checkScreen(page, "repo-not-github-phone");

  await repo.commit("Begin", { f: "1\n" });
  await repo.commit("Theirs", { f: "2\n" });
  await repo.git("switch", "--quiet", "--create", "topic", "HEAD~");
  await repo.commit("Ours", { f: "3\n" });
  await expect(repo.git("rebase", "main")).rejects.toThrow();
  await page.getByRole("tab", { name: "Changes" }).tap();
  await sees(page, "A rebase is in progress");
  await sees(page, "Detached HEAD");
  await unfold(page, "f");
  await sees(page, "<<<<<<< HEAD");
  await checkScreen(page, "repo-rebase-phone");
});
