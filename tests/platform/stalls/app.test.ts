import { join } from "node:path";
import { expect, test } from "vitest";
import { button, checkScreen, pairByLink, SIZES, sees, startBrowser } from "../../support/browser.ts";
import { startDeck, testSandbox } from "../../support/deck.ts";
import { installCopy, MEGABYTE, stopTmux } from "../../support/faults.ts";
import { startFleet } from "../../support/fleet.ts";
import { readSnapshot, startOutsideTmux } from "../../support/outside-tmux.ts";
import { startServer } from "../../support/server.ts";

test("a large write holds up no other card, and cannot be allowed before it is shown", async () => {
  const { sandbox, server, phone } = await startDeck();
  const content = `FIRST LINE\n${MEGABYTE}`;
  const write = await startOutsideTmux(sandbox).ask("Write", {
    file_path: join(sandbox.project, "big.txt"),
    content,
  });
  const large = await phone.item("big.txt");
  const command = await startOutsideTmux(sandbox).ask("Bash", { command: "touch small" });
  await phone.item("small");
  expect((await readSnapshot(phone)).length).toBeLessThan(10_000);

  const page = await (await startBrowser()).open();
  let letThrough!: () => void;
  const arrives = new Promise<void>((resolve) => {
    letThrough = resolve;
  });
  await page.context().route(`**/api/inbox/${large.id}`, (route) => arrives.then(() => route.continue()));
  await pairByLink(page, (await server.invite()).url, "phone");
  const card = (text: string) => page.getByRole("article").filter({ hasText: text });
  await button(card("touch small"), "Allow").click();
  expect(await command.printed).toContain('"allow"');
  await sees(page, "Loading all of it");
  expect(await button(card("big.txt"), "Allow").isEnabled()).toBe(false);
  await checkScreen(page, "large-card-loading");

  letThrough();
  await sees(page, "FIRST LINE");
  await button(card("big.txt"), "Allow").click();
  expect(await write.printed).toContain('"allow"');
});

test("the glance marks the screens of a stopped tmux as out of date", async () => {
  const { sandbox, server } = await startDeck();
  await startFleet(sandbox, ["api", "web"], "idle");
  const page = await (await startBrowser()).paired(server);
  await page.goto(`${server.url}/glance`);
  await sees(page, "Screen of api");
  const resume = await stopTmux(sandbox);
  await sees(page, "tmux is not responding");
  await expect.poll(() => page.getByText("Out of date: no reply from tmux").count()).toBe(2);
  for (const [name, { viewport }] of Object.entries(SIZES)) {
    await page.setViewportSize(viewport);
    await checkScreen(page, `stale-glance-${name}`);
  }
  resume();
  await expect.poll(() => page.getByText(/no reply from tmux|tmux is not responding/).count()).toBe(0);
});

test("under a newer build the server goes on as it was, and says that a restart is due", async () => {
  const sandbox = await testSandbox();
  const installed = installCopy(sandbox);
  const server = await startServer({ ...sandbox, cli: installed.cli });
  installed.installNewerBuild();
  const phone = await server.pair();

  // The rules and passkeys are loaded when first used.
  const rule = { effect: "deny", tool: "Bash", pattern: "rm -rf", project: null };
  expect((await phone.post("/api/rules", rule)).body).toMatchObject({ rules: [{ pattern: "rm -rf" }] });
  const page = await (await startBrowser({ serviceWorker: true })).paired(server);
  await sees(page, "A restart is due");
  await checkScreen(page, "restart-due");
  expect(server.output()).toContain("Restart the server");
  const { checks } = (await phone.post("/api/doctor", {})).body;
  expect(checks).toContainEqual(expect.objectContaining({ id: "build", status: "warning" }));

  installed.restore();
  await page.getByText("A restart is due").waitFor({ state: "hidden" });
});
