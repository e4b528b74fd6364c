import { existsSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startClaude } from "../../support/claude.ts";
import { testSandbox } from "../../support/deck.ts";
import { tool } from "../../support/model.ts";
import type { SandboxOptions } from "../../support/sandbox.ts";
import { startServer } from "../../support/server.ts";
import { until } from "../../support/wait.ts";

const AWKWARD_HOME = `it's "$HOME" \`id\` 한글`;

async function setUp(options?: SandboxOptions) {
  const sandbox = await testSandbox(options);
  const path = join(sandbox.claudeDir, "settings.json");
  const hooks = async (action: string) =>
    JSON.parse((await sandbox.pocketdeck("hooks", action, "--json")).stdout);
  const useClaude = (...claudeCommand: string[]) =>
    sandbox.write(join(sandbox.dataDir, "config.json"), JSON.stringify({ claudeCommand }));
  return { sandbox, path, hooks, useClaude, read: () => readFileSync(path, "utf8") };
}

test("edits through a symlink, keeps the mode, BOM, CRLF and tabs, and gives back every byte", async () => {
  const { sandbox, path, hooks, read } = await setUp();
  const original =
    '\uFEFF{\r\n\t"hooks": {\r\n\t\t"Stop": [{ "hooks": [{ "type": "command", "command": "say 끝" }] }],\r\n\t\t"PreCompact": [ ]\r\n\t}\r\n}';
  symlinkSync(sandbox.write(join(sandbox.home, "dotfiles", "claude.json"), original, 0o640), path);

  expect(await hooks("install")).toMatchObject({ state: "installed", changed: true, missingEvents: [] });
  expect(read()).toMatch(/^\uFEFF.+\r\n\t\t"SessionStart": \[\r\n\t\t\t{/s);
  expect(JSON.parse(read().slice(1)).hooks.PermissionRequest[0].hooks).toEqual([
    { type: "command", command: expect.stringContaining("pocketdeck-hook.sh' ask "), timeout: 86_400 },
  ]);
  expect(await hooks("install")).toMatchObject({ changed: false });
  expect(await hooks("uninstall")).toMatchObject({ state: "missing", changed: true });
  expect(read()).toBe(original);
  expect(lstatSync(path).isSymbolicLink()).toBe(true);
  expect(statSync(path).mode & 0o777).toBe(0o640);
});

test("a dangling symlink gets its file, and loses it again", async () => {
  const { sandbox, path, hooks } = await setUp();
  const target = join(sandbox.home, "dotfiles", "claude.json");
  symlinkSync("../dotfiles/claude.json", path);
  await hooks("install");
  expect(readFileSync(target, "utf8")).toContain("PermissionRequest");
  await hooks("uninstall");
  expect(existsSync(target)).toBe(false);
  expect(lstatSync(path).isSymbolicLink()).toBe(true);
});

test("a file that cannot be understood is left alone, and named", async () => {
  const { sandbox, path, hooks } = await setUp();
  for (const [content, message] of [
    ['{\n  "model": "opus",\n}', "line 3: not valid JSON"],
    ["{\n  // mine\n}", "line 2: not valid JSON"],
    ['{\n  "hooks": []\n}', 'line 2: "hooks"'],
    ['{"hooks": {\n\n"Stop": {}}}', 'line 3: "hooks.Stop"'],
    ["null", "line 1: expected an object"],
    ["[".repeat(50_000), "nested too deeply"],
    [" ".repeat(4 * 2 ** 20 + 1), "larger than 4 MB"],
    [Buffer.from("\uFEFF{}", "utf16le"), "UTF-8"],
  ] as const) {
    sandbox.write(path, content);
    const { error } = await hooks("install");
    expect(error).toEqual({ code: "bad_settings", message: expect.stringContaining(message) });
    expect(error.message).toContain(path);
    expect(readFileSync(path).equals(Buffer.from(content))).toBe(true);
  }
});

test("installs the events that the user's version knows, and tells when that is out of date", async () => {
  const { sandbox, path, hooks, useClaude, read } = await setUp();
  const useVersion = (version: string) => useClaude("sh", "-c", `echo '${version} (Claude Code)'`);
  expect((await hooks("status")).state).toBe("missing");

  useClaude("no-such-claude");
  expect((await sandbox.pocketdeck("hooks", "install")).stdout).toContain("Claude Code was not found");
  expect(read()).toContain("PermissionRequest");
  expect(read()).not.toContain("PostToolUseFailure");

  useVersion("2.1.100");
  expect(await hooks("status")).toMatchObject({
    state: "outdated",
    missingEvents: ["PostToolUseFailure", "StopFailure", "PostCompact", "Elicitation", "ElicitationResult"],
  });
  expect((await hooks("install")).events).toContain("StopFailure");
  useClaude("no-such-claude");
  expect((await hooks("install")).changed).toBe(false);
  useVersion("2.1.9");
  expect((await hooks("install")).events).not.toContain("StopFailure");

  sandbox.write(path, JSON.stringify({ ...JSON.parse(read()), disableAllHooks: true }));
  expect((await sandbox.pocketdeck("hooks", "status")).stdout).toContain("disableAllHooks");
  rmSync(join(sandbox.dataDir, "pocketdeck-hook.sh"));
  expect((await hooks("status")).state).toBe("outdated");
  useVersion("1.0.128");
  expect((await hooks("install")).error.code).toBe("claude_too_old");
});

test("the real CLI runs the hooks from an awkward home, and shows nothing once pocketdeck is gone", async () => {
  const { sandbox, hooks } = await setUp({ homeName: AWKWARD_HOME });
  const { events, scriptPath } = await hooks("install");
  expect(events).toHaveLength(17);
  // Killed, so that its socket is left behind.
  await (await startServer(sandbox)).stop("SIGKILL");
  const claude = await startClaude(sandbox);

  async function runTurn(name: string) {
    // More than a pipe holds, so that a hook which does not read it would be noticed.
    const content = `${"x".repeat(99)}\n`.repeat(3000);
    sandbox.model.script(`make ${name}`, tool("Write", { file_path: join(sandbox.project, name), content }), {
      text: `Made ${name}.`,
    });
    await claude.prompt(`make ${name}`);
    await claude.sees(`create ${name}?`);
    // A dialog ignores keys in its first moments.
    await until(() => claude.press("Enter").then(() => existsSync(join(sandbox.project, name))));
    await claude.sees(`Made ${name}.`);
    await until(async () => !(await claude.screen()).includes("esc to interrupt"));
    return claude.screen();
  }

  expect(await runTurn("down.txt")).not.toMatch(/hook|error/i);
  sandbox.write(scriptPath, `cat >/dev/null; echo '{"systemMessage": "the hook ran"}'`);
  expect(await runTurn("seen.txt")).toContain("the hook ran");
  rmSync(sandbox.dataDir, { recursive: true });
  const screen = await runTurn("gone.txt");
  expect(screen.slice(Math.max(0, screen.indexOf("make gone.txt")))).not.toMatch(/hook|error/i);
});
