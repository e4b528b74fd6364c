import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { button, checkScreen, sees, startBrowser } from "../../support/browser.ts";
import { MANUAL, startClaude } from "../../support/claude.ts";
import { testSandbox } from "../../support/deck.ts";
import { bash, tool } from "../../support/model.ts";
import { startServer } from "../../support/server.ts";
import { deskIn } from "./desk.ts";

const OWN_TMUX = ["api", "web", "docs", "search", "billing", "mobile"];
const FROM_APP = ["shop", "blog"];
const CLIENT = ["billing", "mobile", ...FROM_APP];

const QUESTION = {
  question: "Which database?",
  header: "Database",
  multiSelect: false,
  options: ["Postgres", "SQLite"].map((label) => ({ label, description: label })),
};

test("a morning with eight real sessions in two workspaces, by keyboard alone", {
  timeout: 420_000,
}, async () => {
  const sandbox = await testSandbox();
  const { model, home } = sandbox;
  const folders = [...OWN_TMUX, ...FROM_APP].map((name) => sandbox.folder(name));
  await sandbox.run("git", ["init"], { cwd: folders[0] });
  await sandbox.pocketdeck("hooks", "install");
  sandbox.write(
    join(sandbox.dataDir, "config.json"),
    JSON.stringify({ claudeCommand: ["claude", ...MANUAL] }),
  );
  model.script("Tag the release", bash("touch tagged"));
  model.script("Clear the cache", bash("touch cleared"));
  model.script("Store invoices", tool("AskUserQuestion", { questions: [QUESTION] }));
  const [server, browser] = await Promise.all([startServer(sandbox), startBrowser()]);
  const api = await server.pair();
  for (const cwd of folders.slice(0, OWN_TMUX.length)) await startClaude(sandbox, { cwd });

  const page = await browser.paired(server, "full", "desktop");
  await page
    .context()
    .addInitScript('addEventListener("pointerdown", () => console.error("A pointer was used"), true)');
  await page.reload();
  const desk = deskIn(page);
  const { press, fill, palette, typesIn } = desk;
  const stateOf = (name: string, state: string) => api.session({ cwd: join(home, name), state } as object);
  const goTo = (name: string) => palette(name).then(() => typesIn(name));
  async function say(prompt: string) {
    await page.keyboard.type(prompt);
    await sees(desk.focusedSplit.locator(".xterm-rows"), prompt);
    await press("Enter");
  }
  async function tabTo(name: string) {
    const focused = () => page.evaluate(() => document.activeElement?.textContent);
    await expect.poll(async () => (await focused()) === name || press("Tab"), { interval: 0 }).toBe(true);
  }
  const armedCard = (text: string) =>
    page
      .locator("article:focus-within", { hasText: text })
      .locator('[data-answer="deny"][aria-disabled="false"]')
      .waitFor();

  // The six from the user's own tmux are sorted into a group and a second workspace.
  await expect.poll(() => desk.rowsIn("Idle")).toEqual(OWN_TMUX);
  await palette("new group");
  await fill("Product");
  await palette("new workspace");
  await fill("Client");
  for (const name of FROM_APP) {
    await press("Alt+KeyN");
    await page.getByLabel("Folder on your Mac").and(page.locator(":focus")).waitFor();
    await fill(`~/${name}`);
    await typesIn(name);
    await sees(desk.focusedSplit.locator(".xterm-rows"), "mode on");
  }
  for (const name of OWN_TMUX) {
    await goTo(name);
    await press("Alt+Shift+KeyM");
    await fill(CLIENT.includes(name) ? "Client" : "Product");
    await desk
      .section("In no workspace")
      .getByText(name, { exact: true })
      .first()
      .waitFor({ state: "detached" });
  }
  expect(await desk.rowsIn("In no group")).toEqual(CLIENT);

  // Three are given work, and each comes to need a person.
  await press("Alt+Digit1");
  await typesIn("billing");
  await say("Store invoices");
  await stateOf("billing", "waiting");
  await press("Alt+Shift+BracketLeft");
  await expect.poll(() => desk.rowsIn("Product")).toEqual(["api", "web", "docs", "search"]);
  await press("Alt+Digit1");
  await typesIn("api");
  await say("Tag the release");
  await stateOf("api", "waiting");
  await press("Alt+KeyD");
  await press("Alt+Digit2");
  await typesIn("web");
  await say("Clear the cache");
  await expect.poll(() => page.title()).toBe("(3) Waiting: Store invoices · pocketdeck");
  expect(await desk.splits()).toEqual(["Tag the release", "Clear the cache"]);
  await checkScreen(page, "morning-splits");

  await press("Alt+KeyJ");
  await armedCard("touch cleared");
  await press("Alt+KeyX");
  await typesIn("Clear the cache");
  await stateOf("web", "idle");
  await press("Alt+KeyJ");
  await armedCard("Which database?");
  expect(await desk.tabs()).toContain("Store invoices");
  // The first stop is what led up to the question.
  await press("Tab", "Tab", "ArrowDown", "Alt+KeyY");
  await expect.poll(() => model.toolResults().join()).toContain("SQLite");
  await stateOf("billing", "idle");

  // One prompt goes to all, open in a tab or not. The one that still shows a dialog is skipped.
  await press("Alt+Shift+KeyB");
  await page.locator("dialog textarea:focus").waitFor();
  await page.keyboard.type("Sum up your morning");
  await tabTo("All");
  await press("Enter", "Control+Enter");
  await sees(page, "Sent to 7. Skipped: “Tag the release”.");
  await checkScreen(page, "morning-broadcast");
  await press("Escape");
  const toldIn = (cwd: string) =>
    model.requests
      .map((request) => JSON.stringify(request))
      .some((text) => text.includes("Sum up your morning") && text.includes(cwd));
  await expect.poll(() => folders.filter((cwd) => !toldIn(cwd)).map((cwd) => basename(cwd))).toEqual(["api"]);

  await press("Alt+KeyA");
  // A turn that ended unwatched has a reply's card among those that wait.
  const atRest = page.locator('.lane[aria-label="Idle"] li, .lane[aria-label="Waiting"] .reply-text');
  await expect.poll(() => atRest.count()).toBe(7);
  await press("Alt+KeyJ");
  await armedCard("touch tagged");
  await press("Alt+KeyY");
  await expect.poll(() => existsSync(join(home, "api", "tagged"))).toBe(true);
  expect(existsSync(join(home, "web", "cleared"))).toBe(false);

  // The broadcast has kept its results, and now goes to the one that was skipped.
  await expect.poll(() => atRest.count()).toBe(8);
  await press("Alt+Shift+KeyB");
  await button(page, "Send to 1 session").waitFor();
  await press("Control+Enter");
  await sees(page, "Sent to 8.");
  await press("Escape");

  // A look at what changed, and the finished session is ended.
  await goTo("Tag the release");
  await press("Alt+KeyC");
  await sees(page.getByRole("region", { name: "Side panel" }), "tagged");
  await press("Alt+KeyG");
  await typesIn("Tag the release");
  await press("Alt+KeyV");
  await sees(page.getByRole("region", { name: "Conversation" }), "touch tagged");
  await press("Alt+ArrowDown");
  await typesIn("Clear the cache");
  await press("Alt+KeyQ");
  await sees(page, "End this session?");
  await tabTo("End session");
  await press("Enter");
  await stateOf("web", "ended");

  await page.reload();
  await expect.poll(desk.splits).toEqual(["Tag the release", "Clear the cache"]);
  expect((await api.sessions()).filter(({ state }) => state !== "ended")).toHaveLength(7);
});
