import { utimesSync } from "node:fs";
import { spawn } from "node-pty";
import { expect, test } from "vitest";
import { startWithClaude } from "../support/asking.ts";
import { button, checkScreen, sees, startBrowser } from "../support/browser.ts";
import { WITH_MCP } from "../support/claude.ts";
import { startDeck } from "../support/deck.ts";
import { tool } from "../support/model.ts";
import { until } from "../support/wait.ts";

const taken = { status: 200, body: { item: { outcome: { delivery: "taken" } } } };
const args = ["--allowedTools", "mcp__notes__save", ...WITH_MCP];

const properties = {
  name: { type: "string", title: "Name", description: "What the note is called" },
  copies: { type: "integer", title: "Copies", minimum: 1 },
  pinned: { type: "boolean", title: "Pinned" },
  shelf: { type: "string", title: "Shelf", enum: ["work", "home"], enumNames: ["Work", "Home"] },
};
const ask = (message: string) =>
  tool("mcp__notes__save", {
    form: { message, requestedSchema: { type: "object", properties, required: ["name"] } },
  });

test("a form is up in the terminal and on the phone, and the first answer wins", async () => {
  const { server, phone, model, pane, play, state, statusOf } = await startWithClaude({ args });
  const page = await (await startBrowser()).paired(server);
  await play(ask("Where should it go?"), ask("And the second?"), ask("And the third?"));

  const first = await phone.item("notes: Where should it go?");
  await pane.sees("requests your input");
  expect((await phone.answer(first, { values: { copies: 2 } })).body.error.message).toBe("Name is required.");
  await page.goto(`${server.url}/inbox/${first.id}`);
  await page.getByLabel("Name (required)").fill("회의록");
  await page.getByLabel("Copies").fill("0");
  await sees(page, "Copies takes at least 1.");
  await page.getByLabel("No", { exact: true }).check();
  await page.getByLabel("Home").check();
  await checkScreen(page, "card-form");
  await page.getByLabel("Copies").fill(" 2 ");
  await button(page, "Send").click();
  await sees(page, "Claude Code took your answer.");

  const second = await phone.item("second");
  await pane.sees("And the second?");
  await server.stop();
  await server.start();
  expect(await phone.answer(second, { decision: "deny" })).toMatchObject(taken);

  const third = await phone.item("third");
  expect(await phone.inbox()).toHaveLength(1);
  await pane.sees("And the third?");
  await pane.choose("Escape");
  await state("idle");
  expect(await statusOf(third)).toBe("answered-elsewhere");
  expect(model.toolResults().map((result) => JSON.parse(/\{.*\}/.exec(result)?.[0] ?? ""))).toEqual([
    { action: "accept", content: { name: "회의록", copies: 2, pinned: false, shelf: "home" } },
    { action: "decline" },
    { action: "cancel" },
  ]);
});

test("outside tmux, a form waits for the phone until someone types in its terminal", async () => {
  const { sandbox, phone, model } = await startDeck();
  const terminal = spawn("claude", ["Save it", ...args], { cwd: sandbox.project, env: sandbox.env });
  sandbox.onDispose(() => terminal.kill("SIGKILL"));
  let shown = "";
  terminal.onData((text) => {
    shown += text;
  });
  const longAfterTheLastKey = () => {
    utimesSync((terminal as unknown as { ptsName: string }).ptsName, 1, 1);
    return ask("Where should it go?");
  };
  model.script("Save it", longAfterTheLastKey, ask("And the second?"));

  expect(await phone.answer(await phone.item("Where"), { values: { name: "a" } })).toMatchObject(taken);
  expect(await phone.item("second")).toMatchObject({ path: "direct" });
  expect(model.toolResults()[0]).toContain('{"action":"accept","content":{"name":"a"}}');
  terminal.write(" ");
  await until(() => shown.includes("Decline"));
  expect(await phone.inbox()).toMatchObject([{ kind: "form", path: "none" }]);
});
