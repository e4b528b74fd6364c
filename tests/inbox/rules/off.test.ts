import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startWithClaude } from "../../support/asking.ts";
import { button, checkScreen, openTab, SIZES, sees, startBrowser } from "../../support/browser.ts";
import { startDeck } from "../../support/deck.ts";
import { fakeAgent } from "../../support/fake-agent.ts";
import { suspend } from "../../support/faults.ts";
import { bash, tool } from "../../support/model.ts";
import { until } from "../../support/wait.ts";

test("with the server suspended, Claude Code goes on, and a waiting subagent gets its dialog", async () => {
  const { sandbox, server, model, phone, pane, play, made } = await startWithClaude();
  await phone.post("/api/rules", { effect: "deny", tool: "Bash", pattern: "rm -rf" });
  model.script("Make the file", bash("touch one"), bash("ls"), bash("ls"), bash("touch two"));
  const task = { description: "File", prompt: "Make the file", subagent_type: "general-purpose" };
  await play(tool("Agent", { ...task, run_in_background: true }));
  await phone.item("touch one");

  const resume = suspend(sandbox, server.pid());
  await pane.sees("touch one");
  await pane.choose("1");
  await until(() => made("one"));
  await pane.sees("touch two");
  await pane.choose("1");
  await until(() => made("two"));
  resume();
  await expect
    .poll(async () => (await phone.get("/api/rule-lapses")).body.lapses, { timeout: 30_000 })
    .toMatchObject([{ calls: 3 }]);
});

test("the app says for how long the rules were off, and they are back with the server", async () => {
  const { sandbox, server, phone } = await startDeck();
  const agent = fakeAgent(sandbox);
  const call = { tool_name: "Bash", tool_input: { command: "rm -rf work" }, tool_use_id: "one" };
  const isDenied = async () => (await agent.send("PreToolUse", call)).stdout.includes('"deny"');
  const lapses = async () => (await phone.get("/api/rule-lapses")).body.lapses;
  await server.stop();
  await server.start();
  await phone.post("/api/rules", { effect: "deny", tool: "Bash", pattern: "rm -rf" });
  expect(await lapses()).toEqual([]);

  const resume = suspend(sandbox, server.pid());
  expect(await isDenied()).toBe(false);
  // Once the script knows, it no longer calls the server at all, and leaves nothing for it.
  sandbox.write(join(sandbox.bin, "curl"), `#!/bin/sh\ntouch spool/called\nexec /usr/bin/curl "$@"\n`, 0o755);
  expect(await isDenied()).toBe(false);
  await agent.send("PostToolUse", call);
  expect(readdirSync(join(sandbox.dataDir, "spool")).sort()).toEqual(["server.pid", "unanswered"]);
  resume();
  expect(await isDenied()).toBe(true);
  expect(await lapses()).toMatchObject([{ calls: 2 }]);
  await phone.request("DELETE", "/api/rule-lapses");

  await server.stop("SIGKILL");
  const killedAt = Date.now();
  expect(await isDenied()).toBe(false);
  const restartedAt = Date.now();
  await server.start();
  expect(await isDenied()).toBe(true);
  const [lapse] = await lapses();
  expect(lapse.calls).toBe(1);
  expect(lapse.from).toBeLessThanOrEqual(killedAt);
  expect(lapse.to).toBeGreaterThanOrEqual(restartedAt);

  const page = await (await startBrowser()).paired(server);
  await openTab(page, "Inbox");
  await sees(page, "1 tool call went unchecked.");
  await checkScreen(page, "rules-off-inbox-phone");
  await page.goto(`${server.url}/rules`);
  await sees(page, "The rules were off for");
  for (const size of ["desktop", "tablet", "phone"] as const) {
    await page.setViewportSize(SIZES[size].viewport);
    await checkScreen(page, `rules-off-${size}`);
  }
  await button(page, "Dismiss").click();
  await page.getByText("The rules were off").waitFor({ state: "detached" });
});
