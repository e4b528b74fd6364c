import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import type { Role } from "../../shared/platform/roles.ts";
import { button, checkScreen, openTab, type SIZES, sees, startBrowser } from "../support/browser.ts";
import { startClaude } from "../support/claude.ts";
import { startDeck } from "../support/deck.ts";
import { bash, tool, writePlan } from "../support/model.ts";

const TAKEN = "Claude Code took your answer.";
const cardWith = (page: Page, text: string) => page.getByRole("article").filter({ hasText: text });

async function startScene(args?: string[]) {
  const deck = await startDeck();
  const [claude, browser] = await Promise.all([startClaude(deck.sandbox, { args }), startBrowser()]);
  const inboxAs = async (role: Role = "full", size: keyof typeof SIZES = "phone") => {
    const page = await browser.paired(deck.server, role, size);
    await openTab(page, "Inbox");
    return page;
  };
  return { ...deck, claude, inboxAs, page: await inboxAs() };
}

test("permission cards show all of a call, and take a reason, an allow and an always", async () => {
  const { sandbox, model, claude, page, inboxAs } = await startScene();
  const lines = Array.from({ length: 300 }, (_, n) => `touch file-${n}`);
  const long = [...lines, "echo '\u202Etxt.exe' <b>x</b>", "rm -rf ~/work"].join("\n");
  const path = sandbox.write(
    join(sandbox.project, "retry.ts"),
    "export const retry = {\n  attempts: 3,\n  backoff: 'none',\n};\n",
  );
  model.script(
    "Make uploads retry",
    bash(long, { description: "Only lists files" }),
    tool("Read", { file_path: path }),
    tool("Edit", {
      file_path: path,
      old_string: "3,\n  backoff: 'none'",
      new_string: "5,\n  backoff: 'exponential'",
    }),
    bash("git init -q", { description: "Start a repository" }),
  );
  await claude.prompt("Make uploads retry");

  const command = cardWith(page, "rm -rf ~/work");
  const code = command.locator("pre").first();
  expect(await code.innerText()).toBe(long.replace("\u202E", "U+202E"));
  expect(await code.evaluate((pre) => pre.scrollHeight <= pre.clientHeight)).toBe(true);
  await button(command, "Deny with a reason…").tap();
  await page.keyboard.insertText("작업 폴더는 두세요");
  await page.keyboard.press("Enter");
  await page.reload();
  expect(await command.getByRole("textbox").inputValue()).toBe("작업 폴더는 두세요\n");
  await button(command, "Deny").tap({ trial: true });
  await checkScreen(page, "card-long");
  await button(command, "Deny").tap();
  await sees(command, "Denied");
  await expect.poll(() => model.toolResults().join()).toContain("작업 폴더는 두세요");

  const edit = cardWith(page, "Edit a file");
  await command.waitFor({ state: "detached" });
  await edit.waitFor();
  expect(await edit.locator('[data-sign="+"] .literal').allInnerTexts()).toEqual([
    "  attempts: 5,",
    "  backoff: 'exponential',",
  ]);
  await button(edit, "Allow").tap({ trial: true });
  await checkScreen(page, "card-diff");
  await button(edit, "Allow").tap();
  await expect.poll(() => readFileSync(path, "utf8")).toContain("attempts: 5");

  const [viewer, approver] = await Promise.all([inboxAs("view", "tablet"), inboxAs("approve", "desktop")]);
  await sees(cardWith(viewer, "git init"), "This device can only view");
  expect(await viewer.getByRole("article").getByRole("button").count()).toBe(0);
  await button(approver, "Allow").click({ trial: true });
  expect(await approver.getByRole("article").getByRole("button").allInnerTexts()).toEqual(["Deny", "Allow"]);
  await checkScreen(viewer, "inbox-tablet");
  await checkScreen(approver, "inbox-desktop");

  // A card that leaves moves the next, which then takes no tap for a moment.
  await edit.waitFor({ state: "detached" });
  const always = cardWith(page, "git init");
  const rule = await always.locator(".card-always .literal").innerText();
  await Promise.all([
    button(always, "Always allow").tap(),
    sees(always, TAKEN),
    sees(approver, "Always allowed on full phone"),
  ]);
  const settings = join(sandbox.project, ".claude", "settings.local.json");
  await expect.poll(() => JSON.parse(readFileSync(settings, "utf8")).permissions.allow).toEqual([rule]);
  await always.waitFor({ state: "detached" });
  await button(cardWith(page, "Done."), "Dismiss").tap();
  await sees(page, "Nothing needs you");
  await checkScreen(page, "inbox-empty");
});

test("questions and a plan are answered in place, and a fetch shows its URL", async () => {
  const settings = ["--settings", '{"skipWebFetchPreflight": true}'];
  const { model, claude, page, phone } = await startScene(["--permission-mode", "plan", ...settings]);
  const ask = (header: string, question: string, multiSelect: boolean, ...labels: string[]) => ({
    header,
    question,
    multiSelect,
    options: labels.map((label) => ({ label, description: `Go with ${label}` })),
  });
  const plan = [
    "# Add a cache",
    "Reads go through **one** `cache.get`. See [the docs](https://localhost/docs).",
    "1. Add the client\n2. Wrap the reads",
    "| key | lifetime |\n|---|---|\n| user | 60 s |",
    "<script>alert(1)</script>",
    "[run](javascript:alert(1)) ![pixel](https://localhost/pixel.png)",
  ].join("\n\n");
  model.script(
    "Plan a cache",
    tool("AskUserQuestion", {
      questions: [
        ask("Store", "Which store should hold it?", false, "Redis", "SQLite"),
        ask("Scope", "What should be cached?", true, "Users", "Orders", "Prices"),
        ask("Name", "What is it called?", false, "cache", "memo"),
      ],
    }),
    writePlan(plan),
    tool("ExitPlanMode", {}),
    writePlan("# Second try\n\nWith tests."),
    tool("ExitPlanMode", {}),
  );
  await claude.prompt("Plan a cache");

  const questions = cardWith(page, "Claude Code has questions");
  for (const label of ["Redis", "SQLite", "Users", "Prices", "memo"])
    await questions.getByLabel(label).check();
  await questions.getByLabel("Your own answer").last().fill("보관함");
  expect(await questions.getByLabel("memo").isChecked()).toBe(false);
  await page.reload();
  await questions.waitFor();
  await checkScreen(page, "card-questions");
  await button(questions, "Send answer").tap();
  await expect.poll(() => model.toolResults().join()).toMatch(/SQLite.*Users, Prices.*보관함/s);

  const first = cardWith(page, "Add a cache");
  await first.getByRole("heading", { name: "Add a cache" }).waitFor();
  await sees(first, "<script>alert(1)</script>");
  expect(await first.locator(".markdown :is(a, img, script)").allInnerTexts()).toEqual(["the docs"]);
  await questions.waitFor({ state: "detached" });
  await button(first, "Approve").tap({ trial: true });
  await checkScreen(page, "card-plan");
  await button(first, "Add a note…").tap();
  await first.getByRole("textbox").fill("Add tests first");
  await button(first, "Send back").tap();
  await expect.poll(() => model.toolResults().join()).toContain("Add tests first");

  await first.waitFor({ state: "detached" });
  await button(cardWith(page, "Second try"), "Approve").tap();
  await sees(cardWith(page, "Second try"), TAKEN);

  const url = `${model.url}/docs?q=1`;
  model.script("Look it up", tool("WebFetch", { url, prompt: "Summarise it" }));
  await phone.session({ state: "idle" });
  await claude.prompt("Look it up");
  const fetching = cardWith(page, "Fetch a URL");
  await fetching.waitFor();
  expect(await fetching.locator("pre").allInnerTexts()).toEqual([url, "Summarise it"]);
});

test("a tap meant for one prompt never answers the one that takes its place", async () => {
  const { sandbox, model, claude, page, phone } = await startScene();
  model.script("Twice", bash("touch first"), bash("touch second"));
  await claude.prompt("Twice");
  const first = await phone.item("touch first");
  await button(cardWith(page, "touch first"), "Allow").tap({ trial: true });

  // The page itself presses the next Allow in the instant that it appears, and again when it moves.
  await page.evaluate(() => {
    const allow = () =>
      [...document.querySelectorAll("[aria-label*=second] button")].find(
        (one) => one.textContent === "Allow",
      );
    new MutationObserver((changes) => {
      const nodes = changes.flatMap(({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes]);
      if (!nodes.some(({ nodeName }) => nodeName === "ARTICLE") || !allow()) return;
      allow()?.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
      allow()?.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
      document.body.dataset.presses = `${document.body.dataset.presses ?? ""}x`;
    }).observe(document.body, { childList: true, subtree: true });
  });
  await claude.choose("1");
  await sees(cardWith(page, "touch first"), "Answered in the terminal");
  const second = cardWith(page, "touch second");
  await cardWith(page, "touch first").waitFor({ state: "detached" });
  await button(second, "Allow").tap({ trial: true });
  expect(await page.locator("body").getAttribute("data-presses")).toMatch(/^x+$/);
  expect((await phone.inbox()).map(({ title }) => title)).toEqual(["Bash: touch second"]);
  expect(existsSync(join(sandbox.project, "second"))).toBe(false);

  // An old notification.
  await page.goto(new URL(`/inbox/${first.id}`, page.url()).href);
  await sees(page, "Answered in the terminal");
  expect(await page.getByRole("article").getByRole("button").count()).toBe(0);
  await checkScreen(page, "card-elsewhere");

  await page.getByRole("link", { name: "1 more waiting" }).tap();
  await second.waitFor();
  await sandbox.tmux("kill-pane", "-t", claude.id);
  await sees(second, "This request is gone");
  await page.goto(new URL("/inbox/never-was", page.url()).href);
  await sees(page, "no record of it");
});
