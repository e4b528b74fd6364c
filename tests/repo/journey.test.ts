import { join } from "node:path";
import { expect, test } from "vitest";
import { button, checkScreen, sees, startBrowser } from "../support/browser.ts";
import { startPane } from "../support/claude.ts";
import { startDeck } from "../support/deck.ts";
import { type Reply, textOf, tool } from "../support/model.ts";
import { createRepo } from "./fixture.ts";
import { checkRun, startGitHub, statusContext } from "./github.ts";

const UPLOAD = `import { send } from "./net";

/** Sends a file, and tries again when the network fails. */
export async function upload(file: File): Promise<void> {
  const attempts = 3;
  await send("/upload", file, { attempts, timeout: 1000 });
}
`;
const CONFIG = "export const limit = 10;\r\nexport const region = 'eu';\r\n";

test.each(["desktop", "phone"] as const)(
  "an agent's work is read, fixed, committed and sent for review on a %s",
  async (size) => {
    const { sandbox, model, server, phone } = await startDeck();
    const repo = await createRepo(sandbox, {
      "src/upload.ts": UPLOAD,
      "src/config.ts": CONFIG,
      "README.md": "# App\n",
    });
    const origin = await repo.addOrigin();
    await repo.git("switch", "--quiet", "--create", "retry-uploads");
    const github = await startGitHub(sandbox);
    const edit = (path: string, old_string: string, new_string: string): Reply[] => {
      const file_path = join(repo.root, path);
      return [tool("Read", { file_path }), tool("Edit", { file_path, old_string, new_string })];
    };
    const prompted = (text: string) =>
      model.requests.some(({ messages }) => messages.some((message) => textOf(message).includes(text)));
    model.script(
      "Retry uploads",
      ...edit("src/upload.ts", "attempts = 3", "attempts = 50"),
      ...edit("src/config.ts", "limit = 10", "limit = 20"),
      ...edit("README.md", "# App", "# App\n\nUploads are retried."),
    );
    model.script("Fifty is too many", ...edit("src/upload.ts", "attempts = 50", "attempts = 5"));
    model.script("Move the region", ...edit("src/config.ts", "'eu'", "'us'"));
    const [claude, browser] = await Promise.all([
      startPane(sandbox, ["claude", "--permission-mode", "acceptEdits"]),
      startBrowser(),
    ]);
    const page = await browser.paired(server, "full", size);
    await claude.sees("accept edits on");
    const { id } = await phone.session({ pane: claude.id });
    const tab = (name: string) =>
      page.getByRole("tablist", { name: "Repository" }).getByRole("tab", { name }).click();
    const row = (path: string) => page.locator(".repo-file", { hasText: path });

    await page.goto(`${server.url}/sessions/${id}${size === "phone" ? "/repo" : ""}`);
    if (size === "desktop") {
      await sees(page.locator(".repo-badge"), "retry-uploads");
      await page.keyboard.press("Alt+c");
    }
    await sees(page, "Nothing to commit");
    await claude.prompt("Retry uploads");
    await sees(page, "Unstaged · 3");
    await phone.session({ id, state: "idle" });

    await row("src/upload.ts").getByRole("button").click();
    await sees(row("src/upload.ts"), "Added 1, removed 1");
    await expect.poll(() => page.locator(".diff-word").allInnerTexts()).toEqual(["3", "50"]);
    await page.locator(".syntax-keyword", { hasText: "const" }).first().waitFor();
    await page.locator('[data-sign="+"]').click();
    await page.getByLabel("What should change?").fill("Fifty is too many. 다섯 번이면 충분해요.");
    await checkScreen(page, `repo-comment-${size}`);
    await button(page, "Keep comment").click();
    await checkScreen(page, `repo-changes-${size}`);
    await button(page, "Send to session").click();
    await sees(page, "Comments sent");
    await expect.poll(() => page.locator(".diff-word").allInnerTexts()).toEqual(["3", "5"]);
    expect(
      prompted("src/upload.ts:5\n> const attempts = 50;\nFifty is too many. 다섯 번이면 충분해요."),
    ).toBe(true);
    await phone.session({ id, state: "idle" });

    await row("src/config.ts").getByRole("button").click();
    await button(page, "Edit src/config.ts").click();
    await page.locator(".cm-line", { hasText: "limit" }).click();
    await page.keyboard.press("End");
    await page.keyboard.type(" // by hand");
    await checkScreen(page, `repo-editor-${size}`);
    await claude.prompt("Move the region");
    await expect.poll(() => repo.read("src/config.ts")).toContain("'us'");
    await (size === "phone" ? button(page, "Save").click() : page.keyboard.press("ControlOrMeta+s"));
    await sees(page.getByRole("dialog").locator('[data-sign="-"]'), "us");
    await checkScreen(page, `repo-conflict-${size}`);
    expect(repo.read("src/config.ts")).not.toContain("by hand");
    await button(page, "Overwrite").click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect(repo.read("src/config.ts")).toBe(
      "export const limit = 20; // by hand\r\nexport const region = 'eu';\r\n",
    );

    await tab("Changes");
    await page.getByLabel("Commit src/upload.ts").check();
    await row("src/config.ts").getByRole("button").click();
    await sees(row("src/config.ts"), "by hand");
    await page.getByLabel("Commit src/config.ts").check();
    await page.getByLabel("Commit message").fill("Retry uploads five times");
    await checkScreen(page, `repo-commit-${size}`);
    await button(page, "Commit 2 files").click();
    await sees(page, "Committed 2 files");
    expect(await repo.git("status", "--short")).toBe(" M README.md");
    await button(page, "Push").click();
    await sees(page, "Level with origin/retry-uploads");
    expect(await origin("show", "--format=%s", "--name-only", "retry-uploads")).toBe(
      "Retry uploads five times\n\nsrc/config.ts\nsrc/upload.ts",
    );

    await tab("Review");
    await page.getByLabel("Viewed src/config.ts").check();
    await sees(page, "1 of 2 files viewed");
    await sees(row("src/upload.ts"), "Added 1, removed 1");
    expect(await page.getByRole("link", { name: "src/upload.ts on GitHub" }).getAttribute("href")).toBe(
      `https://github.com/acme/app/blob/${await repo.git("rev-parse", "HEAD")}/src/upload.ts`,
    );
    await page.getByText("1 commit", { exact: true }).click();
    await checkScreen(page, `repo-review-${size}`);

    github.checks = [checkRun("test", "IN_PROGRESS", null), statusContext("deploy/preview", "SUCCESS")];
    await tab("PR");
    await page.getByLabel("Description").fill("Uploads failed on weak links.");
    await checkScreen(page, `repo-new-pr-${size}`);
    await button(page, "Create pull request").click();
    const check = page.getByRole("listitem").filter({ hasText: "CI / test" });
    await sees(check, "Pending");
    expect(github.pulls).toMatchObject([
      {
        title: "Retry uploads five times",
        body: "Uploads failed on weak links.",
        baseRefName: "main",
        headRefName: "retry-uploads",
      },
    ]);
    github.checks[0] = checkRun("test", "COMPLETED", "FAILURE");
    await sees(check, "Failed");
    await checkScreen(page, `repo-pr-${size}`);
    await button(check, "Ask to fix").click();
    await expect.poll(() => prompted('The check "CI / test" failed on pull request #41')).toBe(true);
    await page.goto(`${server.url}/sessions`);
    await page.getByRole("img", { name: "Pull request 41, open, checks failed" }).first().waitFor();
    await checkScreen(page, `repo-badge-${size}`);
  },
);
