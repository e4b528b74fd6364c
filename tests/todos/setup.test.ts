import { existsSync, lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startPane } from "../support/claude.ts";
import { testSandbox } from "../support/deck.ts";

async function start() {
  const sandbox = await testSandbox();
  const [settings, rules] = [join(sandbox.claudeDir, "settings.json"), join(sandbox.claudeDir, "CLAUDE.md")];
  const setup = (...args: string[]) => sandbox.pocketdeck("todo", "setup", ...args);
  const contents = () =>
    [settings, rules].map((path) => (existsSync(path) ? readFileSync(path, "utf8") : null));
  return { sandbox, settings, rules, setup, contents };
}

test.each([
  ["no files", null, null],
  ["empty files", "", ""],
  ["a BOM and CRLF", '\uFEFF{\r\n\t"env": {}\r\n}\r\n', "\uFEFF# 규칙\r\nBe brief."],
  [
    "the user's own values",
    '{"env":{"CLAUDE_CODE_ENABLE_TODO_TOOLS":"0"},"permissions":{"allow":["Bash(pocketdeck todo show:*)"]}}',
    "# Mine\n",
  ],
])("setup is undone byte for byte, from %s", async (_, settingsText, rulesText) => {
  const { sandbox, settings, rules, setup, contents } = await start();
  if (settingsText !== null) sandbox.write(settings, settingsText);
  if (rulesText !== null) sandbox.write(rules, rulesText);
  const report = async (...args: string[]) => JSON.parse((await setup(...args, "--json")).stdout);

  expect(await report("--tools", "--rule")).toMatchObject({ tools: true, rule: true, changed: true });
  expect(contents()[0]).toContain("Bash(pocketdeck todo done:*)");
  expect(contents()[1]).toContain("three steps or more");
  expect(await report("--tools", "--rule")).toMatchObject({ changed: false });
  expect(await report("--undo")).toMatchObject({ tools: false, rule: false, changed: true });
  expect(contents()).toEqual([settingsText, rulesText]);
});

test("a linked CLAUDE.md stays linked, and keeps what was written after the rule", async () => {
  const { sandbox, rules, setup, contents } = await start();
  const target = sandbox.write(join(sandbox.home, "dotfiles", "CLAUDE.md"), "Before");
  symlinkSync(target, rules);
  await setup("--rule");
  sandbox.write(target, `${contents()[1]}After\n`);
  await setup("--undo");
  expect(contents()[1]).toBe("Before\nAfter\n");
  expect(lstatSync(rules).isSymbolicLink()).toBe(true);
});

test("setup offers both ways, and changes nothing unasked", async () => {
  const { sandbox, settings, setup, contents } = await start();
  expect((await setup()).stdout).toMatch(/--tools[\s\S]*--rule/);
  expect((await setup("--rule", "--dry-run")).stdout).toContain("Would do: Add a short rule");
  expect(contents()).toEqual([null, null]);

  const pane = await startPane(sandbox, ["sh", "-c", "pocketdeck todo setup; sleep 600"]);
  await pane.sees("Leave it as it is");
  await pane.press("Enter");
  await pane.sees("todo tools are on");
  expect(JSON.parse(contents()[0] as string)).toEqual({ env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" } });

  sandbox.write(settings, '{"permissions": ');
  expect(await setup("--rule")).toMatchObject({ code: 1, stderr: expect.stringContaining("line 1") });
  expect(contents()).toEqual(['{"permissions": ', null]);
});
