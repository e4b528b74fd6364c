import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gated, startWithClaude } from "../../support/asking.ts";
import { button, checkScreen, SIZES, sees, startBrowser } from "../../support/browser.ts";
import { bash } from "../../support/model.ts";
import { until } from "../../support/wait.ts";

const taken = { status: 200, body: { item: { outcome: { delivery: "taken" } } } };

test("a phone changes the mode, stops a turn, completes words and answers pickers", async () => {
  const scene = await startWithClaude({ args: ["--allowedTools", "Bash(sh *)"] });
  const { sandbox, server, phone, model, pane, play, state } = scene;
  sandbox.write(join(sandbox.project, ".claude/commands/ship.md"), "---\ndescription: Ship it\n---\nShip.");
  sandbox.write(join(sandbox.project, "docs/회의 notes.md"), "The launch is on Friday.");
  sandbox.write(join(sandbox.project, "src/notes.ts"), "");
  const { id } = await state("idle");
  const route = (name: string) => `/api/sessions/${id}/${name}`;
  const page = await (await startBrowser()).paired(server);
  await page.goto(`${server.url}/sessions/${id}`);

  await button(page, "Auto mode").click();
  await checkScreen(page, "steering-modes");
  await page.getByRole("radio", { name: "Accept edits" }).click();
  await pane.sees("accept edits on");
  await button(page, "Accept edits mode").waitFor();
  await pane.press("BTab");
  await button(page, "Plan mode").waitFor();
  expect((await phone.post(route("mode"), { mode: "fast" })).body.error.code).toBe("unknown_mode");
  expect((await phone.post(route("mode"), { mode: "dontAsk" })).body.error.code).toBe("mode_unavailable");
  await pane.sees("plan mode on");
  expect((await phone.post(route("mode"), { mode: " Manual" })).body.mode).toBe("default");

  await play({ text: "I will wait for the build.", ...bash(gated("never", "built")) });
  await sees(page, "I will wait for the build.");
  await checkScreen(page, "steering-working");
  await button(page, "Stop").click();
  await state("idle", "Interrupted");
  for (const _ of [1, 2]) expect((await phone.post(route("interrupt"))).body).toEqual({ stopped: false });

  await play(bash("touch asked"));
  await phone.item("touch asked");
  await pane.sees("Do you want");
  expect((await phone.post(route("mode"), { mode: "auto" })).body.error.code).toBe("mode_out_of_reach");
  expect((await phone.post(route("interrupt"))).body).toEqual({ stopped: true });
  await state("idle");
  expect(scene.made("asked")).toBe(false);

  const offered = async (word: string) =>
    (await phone.get(`${route("completions")}?${new URLSearchParams({ word })}`)).body.completions.map(
      ({ text }) => text,
    );
  expect(await offered("@")).toEqual(["@docs/", "@src/"]);
  expect(await offered("@src/N")).toEqual(["@src/notes.ts "]);
  expect(await offered("@../")).toEqual([]);
  await sandbox.run("git", ["init"], { cwd: sandbox.project });
  const box = page.getByRole("textbox", { name: "Prompt" });
  await box.fill("/s");
  await page.getByRole("option", { name: "/ship Ship it" }).waitFor();
  await checkScreen(page, "steering-commands");
  await box.fill("Read @note");
  await page.getByRole("option", { name: "회의 notes.md" }).click();
  expect(await box.inputValue()).toBe('Read @"docs/회의 notes.md" ');
  await button(page, "Send").click();
  await until(() => JSON.stringify(model.requests).includes("The launch is on Friday."));
  await state("idle");
  expect((await phone.sessions()).map((session) => session.id)).toEqual([id]);

  await until(async () => (await box.inputValue()) === "");
  await box.fill("/mode");
  await page.getByRole("option", { name: /^\/model/ }).click();
  await button(page, "Send").click();
  await page.getByRole("button", { name: /^Sonnet/ }).waitFor();
  await checkScreen(page, "steering-picker");
  await page.setViewportSize(SIZES.tablet.viewport);
  await page.getByRole("button", { name: /^Sonnet/ }).waitFor();
  await checkScreen(page, "steering-picker-tablet");
  await page.getByRole("button", { name: /^Sonnet/ }).click();
  await page.getByRole("button", { name: /^Yes, switch to Sonnet/ }).click();
  await pane.sees("Set model to Sonnet");

  for (const [command, option] of [
    ["/theme", "Light mode"],
    ["/effort", "low"],
    ["/status", "Close"],
  ]) {
    await state("idle");
    await pane.prompt(command);
    const item = await phone.item();
    expect(await phone.answer(item, { option }), JSON.stringify(item)).toMatchObject(taken);
  }
  await state("idle");
  const settings = readFileSync(join(sandbox.claudeDir, "settings.json"), "utf8");
  expect(settings).toMatch(/"theme": "light"/);
  expect(settings).toMatch(/"effortLevel": "low"/);
});
